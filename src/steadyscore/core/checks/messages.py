"""Formatting for the descriptions and failure messages of checks."""

from collections.abc import Iterable

_MAX_QUOTE_LENGTH = 60
_MAX_LISTED_ITEMS = 8


def quote_text(text: str, max_length: int = _MAX_QUOTE_LENGTH) -> str:
    text = " ".join(text.split())
    text = text if len(text) <= max_length else f"{text[: max_length - 3].rstrip()}..."
    return f"'{text}'" if '"' in text else f'"{text}"'


def format_list(texts: Iterable[str], conjunction: str = "and", most: int = _MAX_LISTED_ITEMS) -> str:
    quotes = [quote_text(text) for text in texts]
    if len(quotes) > most:
        quotes[most:] = [f"{len(quotes) - most:,} more"]
    return f"{', '.join(quotes[:-1])} {conjunction} {quotes[-1]}" if len(quotes) > 1 else "".join(quotes)


def format_amount(count: int, plural: str) -> str:
    return f"{count:,} {plural.removesuffix('s') if count == 1 else plural}"


def format_truncated_list(names: Iterable[str], max_count: int = 3) -> str:
    """Join the first `max_count` of `names`, and append the count of the others."""
    names = list(names)
    joined = ", ".join(names[:max_count])
    return f"{joined} and {len(names) - max_count:,} more" if len(names) > max_count else joined
