name: rag
include: [correctness, context_recall]
