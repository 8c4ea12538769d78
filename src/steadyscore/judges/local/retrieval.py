"""Ranks a document's passages for a criterion, by meaning and by shared rare words."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np

from steadyscore.judges.local.graph import Array
from steadyscore.judges.local.models import Embedder
from steadyscore.judges.local.words import extract_stems

_OVERLAP_WEIGHT = 0.4
_COVERED_STEM_WEIGHT = 0.5
_TYPICAL_WEIGHT = 0.5
_RANKED_COUNT = 40


class Retriever:
    """Each passage is embedded at most once, for all criteria."""

    def __init__(self, embedder: Embedder, texts: Sequence[str], query_projection: Array | None = None) -> None:
        self._embedder, self._texts, self._query_projection = embedder, texts, query_projection
        self._stems = [extract_stems(text) for text in texts]
        self._frequency = Counter(stem for passage in self._stems for stem in passage)

    def rank_passages(self, query: str, max_embedded: int | None = None) -> list[int]:
        """Return passage indices, best first. Only the `max_embedded` with the most shared words are considered."""
        overlap, weights = self.find_shared_stems(query)
        indices = np.argsort(-(overlap @ weights), kind="stable")[:max_embedded]
        overlap = overlap[indices]
        vectors = self._embedder.embed([query, *(self._texts[index] for index in indices)])
        query_vector = vectors[0] if self._query_projection is None else vectors[0] @ self._query_projection
        similarity = compute_similarities(query_vector, vectors[1:])
        ranking = []
        for _ in range(min(_RANKED_COUNT, len(indices))):
            best = int(np.argmax(similarity + overlap @ weights))
            ranking.append(int(indices[best]))
            similarity[best] = -np.inf
            weights[overlap[best]] *= _COVERED_STEM_WEIGHT  # so that each part of "A, B and C" gets a passage
        return ranking

    def find_shared_stems(self, query: str) -> tuple[Array, Array]:
        """Return whether each passage has each stem of `query`, and each stem's weight."""
        query_stems = sorted(stem for stem in extract_stems(query) if stem in self._frequency)
        rarity = np.array([math.log(1 + len(self._texts) / self._frequency[stem]) for stem in query_stems])
        overlap = np.array([[stem in passage for stem in query_stems] for passage in self._stems], bool)
        return overlap, _OVERLAP_WEIGHT * rarity / (rarity.sum() + 4)


def compute_similarities(queries: Array, passages: Array) -> Array:
    """A passage that is typical of the document is close to every query, so that part counts for less."""
    return np.asarray((queries - _TYPICAL_WEIGHT * passages.mean(axis=0)) @ passages.T)
