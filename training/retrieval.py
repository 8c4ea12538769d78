"""Fits the matrix that moves a requirement's embedding towards those of the CV passages that are its evidence."""

import random
from collections.abc import Iterable

import numpy as np

from steadyscore.judges.local.models import Embedder
from steadyscore.judges.local.retrieval import Retriever, compute_similarities
from training.sources import Row

EPOCH_COUNT = 6
LEARNING_RATE = 0.03
SOFTMAX_SCALE = 12


def fit_query_projection(embedder: Embedder, cvs: Iterable[Row], seed: int) -> np.ndarray:
    """Minimize the cross-entropy between the retriever's scores and the cited passages, one CV a step."""
    batches = []
    for cv in cvs:
        if rows := [row for row in cv["rows"] if row["evidence"]]:
            retriever, numbers = Retriever(embedder, cv["passages"]), np.arange(1, len(cv["passages"]) + 1)
            overlaps = np.array([np.matmul(*retriever.find_shared_stems(row["text"])) for row in rows])
            cited = np.array([np.isin(numbers, row["evidence"]) for row in rows])
            targets = cited / cited.sum(axis=1, keepdims=True).clip(min=1)
            queries = embedder.embed(row["text"] for row in rows)
            batches.append((queries, embedder.embed(cv["passages"]), overlaps, targets))
    projection, rng = np.identity(batches[0][0].shape[1], np.float32), random.Random(seed)
    for epoch in range(EPOCH_COUNT):
        for queries, passages, overlaps, targets in rng.sample(batches, len(batches)):
            scores = SOFTMAX_SCALE * (compute_similarities(queries @ projection, passages) + overlaps)
            weights = np.exp(scores - scores.max(axis=1, keepdims=True))
            errors = (weights / weights.sum(axis=1, keepdims=True) - targets).astype(np.float32)
            projection -= LEARNING_RATE * (1 - epoch / EPOCH_COUNT) * queries.T @ (errors @ passages)
    return projection.astype(np.float16)
