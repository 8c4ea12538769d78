"""Fits the embedded judge's n-gram models. It takes about a minute, so they learn from every line."""

from collections import Counter, defaultdict
from collections.abc import Iterable

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from steadyscore.judges.local.ngrams import WEIGHT_STEP, NgramModel, extract_features
from steadyscore.judges.local.sections import HEADING_TASK
from training.sources import Row

REGULARIZATION = 0.2
REGULARIZATION_BY_TASK = {HEADING_TASK: 0.02}
"""No network backs up this model, so it must be sure of every heading that it has seen."""
PAIR_TASKS = {"advert_repeat"}
"""These compare a line with its context, which a linear model on their words cannot do."""
MIN_OCCURRENCES = 2
MIN_WEIGHT = 0.15
"""A feature is dropped unless it moves some label's logit by this much, which keeps the adapter small."""


def fit_ngram_models(rows: Iterable[Row]) -> dict[str, NgramModel]:
    """Return a model for each task of `rows`. Its columns are its labels, sorted."""
    examples_by_task = defaultdict(list)
    for row in rows:
        features = extract_features(row["text"], row.get("context", ""))
        for task, label in row["labels"].items():
            if task not in PAIR_TASKS:
                examples_by_task[task].append((features, label))
    return {task: _fit_task(task, examples) for task, examples in examples_by_task.items()}


def _fit_task(task: str, examples: list[tuple[dict[int, float], str]]) -> NgramModel:
    features, labels = zip(*examples, strict=True)
    counts = Counter(key for each in features for key in each)
    vectorizer = DictVectorizer(dtype=np.float32).fit([{key: 1 for key in counts if counts[key] >= MIN_OCCURRENCES}])
    model = LogisticRegression(
        alpha=REGULARIZATION_BY_TASK.get(task, REGULARIZATION), fit_intercept=False, max_iter=300
    )
    weights = model.fit(vectorizer.transform(features), labels).coef_.T
    if weights.shape[1] == 1:  # two labels share one column
        weights = np.hstack([-weights, weights]) / 2
    is_kept = np.abs(weights).max(axis=1) >= MIN_WEIGHT
    steps = np.rint(weights[is_kept] / WEIGHT_STEP).clip(-127, 127)
    return NgramModel(np.array(vectorizer.feature_names_, np.uint32)[is_kept], steps.astype(np.int8, order="C"))
