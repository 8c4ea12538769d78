"""Making a document's or a judge's text safe to display."""

import re

# Control codes and direction overrides would let a document redraw or reorder the output that surrounds it.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def sanitize_text(text: str, max_length: int | None = None) -> str:
    """Return `text` on one line, with control codes escaped, and truncated to `max_length` characters."""
    text = _UNPRINTABLE.sub(lambda code: ascii(code[0])[1:-1], " ".join(text.split()))
    return text if max_length is None or len(text) <= max_length else text[: max_length - 3].rstrip() + "..."
