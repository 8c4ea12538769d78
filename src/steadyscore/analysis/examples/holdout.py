"""Divides the labelled rows between choosing examples, measuring their gain, and certifying an error rate. Pure."""

import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from steadyscore.core.document import Document
from steadyscore.core.errors import InputError
from steadyscore.core.examples import compute_text_hash
from steadyscore.core.option_names import format_option
from steadyscore.readers.labels import HumanLabel

MIN_VALIDATION_COUNT = 5


class Split(NamedTuple):
    training: list[Document]
    """The rows that examples may come from."""
    validation: list[Document]
    """The rows that decide whether the examples are kept."""
    test: list[Document]
    """The rows that took no part in either choice, and so can certify an error rate."""


def split_documents(
    documents: Iterable[Document], labels: Mapping[str, Sequence[HumanLabel]], *, is_whole_input: bool
) -> Split:
    """Split the labelled `documents`. Rows that share a text are never separated.

    No verdict is consulted: taking the judge's mistakes out of a random sample would flatter it on the rest.
    """
    groups: dict[str, list[Document]] = {}
    for document in documents:
        groups.setdefault(compute_text_hash([document.remove_reasoning().text]), []).append(document)
    if len(groups) <= MIN_VALIDATION_COUNT:
        raise InputError(
            f"{format_option('examples')} needs labels for at least {MIN_VALIDATION_COUNT + 1} different texts, and "
            f"there are {len(groups)}: the examples are tested on {MIN_VALIDATION_COUNT} or more others."
        )
    is_blind = {key: any(label.blind for each in group for label in labels[each.id]) for key, group in groups.items()}
    ordered = [groups[key] for key in sorted(groups, key=lambda key: (is_blind[key], key))]
    count, blind_count = len(ordered), sum(is_blind.values())
    if blind_count or is_whole_input:
        training_count = max(math.ceil(count / 4), count - blind_count if blind_count else 0)
        validation_count = (count - training_count) // 3
    else:  # corrections are not a random sample, so they could certify nothing
        training_count, validation_count = count // 2, count
    training_count = min(training_count, count - MIN_VALIDATION_COUNT)
    end = training_count + max(validation_count, MIN_VALIDATION_COUNT)
    parts = ordered[:training_count], ordered[training_count:end], ordered[end:]
    return Split(*(list(chain.from_iterable(part)) for part in parts))
