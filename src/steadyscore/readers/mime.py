"""Read the body of an e-mail (.eml) or of a web page that a browser saved as one file (.mhtml)."""

import email
import email.policy
from dataclasses import replace
from email.message import MIMEPart
from pathlib import Path

from steadyscore.core.errors import InputError
from steadyscore.readers.extraction import Extraction
from steadyscore.readers.html import read_html
from steadyscore.readers.text import build_nesting_error, decode_text


def read_mime(data: bytes, path: Path) -> Extraction:
    try:
        message = email.message_from_bytes(data, policy=email.policy.default)
        body = message.get_body(("html", "plain"))
        parts = list(message.walk())
    except RecursionError:
        raise build_nesting_error(path) from None
    if body is None or not message.keys():
        raise InputError(f"{path} is not a MIME message with a text or HTML body.")
    text = _decode_part(body, path)
    if body.get_content_subtype() == "html":
        style_sheets = [_decode_part(part, path) for part in parts if part.get_content_type() == "text/css"]
        extraction = read_html(text, path, style_sheets)
    else:
        extraction = Extraction(text)
    attachment_names = ", ".join(repr(part.get_filename("unnamed")) for part in parts if part.is_attachment())
    if attachment_names:
        return replace(extraction, unread=f"attachments are not read ({attachment_names})")
    return extraction


def _decode_part(part: MIMEPart, path: Path) -> str:
    payload = part.get_payload(decode=True)
    return decode_text(payload, path, part.get_content_charset()) if isinstance(payload, bytes) else ""
