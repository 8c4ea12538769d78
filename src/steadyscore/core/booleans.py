"""The words for yes and no that answers, labels, dataset cells and signals accept."""

_BOOLEAN_BY_WORD = dict.fromkeys(("yes", "y", "true", "1", "1.0", "met"), True) | dict.fromkeys(
    ("no", "n", "false", "0", "0.0", "missed"), False
)


def parse_boolean(value: object) -> bool | None:
    """Return None if `value` is not a word for yes or no, in any case."""
    return _BOOLEAN_BY_WORD.get(str(value).strip().lower())
