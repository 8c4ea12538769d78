"""Do the retrieved chunks state every point of the reference?"""

from steadyscore.core.document import Document
from steadyscore.core.errors import UnscorableDocumentError
from steadyscore.core.result import Case
from steadyscore.drafting.claims import split_context
from steadyscore.drafting.references import split_reference
from steadyscore.metrics.base import Metric
from steadyscore.metrics.reference import build_reference_case, get_question, get_reference


class ContextRecall(Metric):
    name = "context_recall"
    required_columns = ("reference", "context|messages")
    judges_output = False

    def build_case(self, document: Document, draft: None) -> Case:
        tool_results = [message.text for message in document.messages if message.role == "tool"]
        if document.messages and not (tool_results or document.context.strip()):
            raise UnscorableDocumentError("The conversation has no tool result, and the row has no context.")
        passages = split_context("\n\n".join(filter(None, (document.context, *tool_results))))
        points = split_reference(get_reference(document), get_question(document), keeps_option_letter=False)
        return build_reference_case(self.name, document, points, passages)
