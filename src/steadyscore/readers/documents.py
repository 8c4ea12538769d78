"""Read a document of any supported format as light Markdown."""

import logging
from pathlib import Path

from steadyscore.core.document import Document
from steadyscore.core.errors import InputError
from steadyscore.readers import markdown
from steadyscore.readers.cells import format_cell
from steadyscore.readers.conversations import attach_conversation, parse_conversation_cell
from steadyscore.readers.extraction import Extraction
from steadyscore.readers.text import decode_text, read_bytes

_UNSUPPORTED_SUFFIXES = (".doc", ".rtf", ".odt", ".pages", ".ppt", ".pptx", ".key", ".msg", ".mbox", ".webarchive")
_IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".tif", ".tiff", ".heic", ".webp", ".bmp")
_EXCERPT_LENGTH = 160

log = logging.getLogger("steadyscore")


def read_document(path: Path) -> str:
    """Return a PDF, DOCX, HTML page or structured CV as Markdown. Any other text file is returned unchanged."""
    document = load_document(path)
    if document.unread:
        log.warning("In %s, %s.", path, document.unread)
    for note in document.notes:
        log.warning("%s: %s", path, note)
    return document.text


def load_document(path: Path) -> Document:
    """Read a file as a document whose id is its path, with notes on any omitted content."""
    extraction = _extract_text(read_bytes(path), path)
    if len(extraction.text) > markdown.MAX_CHARACTERS:
        raise markdown.build_length_error(path)
    notes = _describe_hidden_text(extraction)
    document = Document(format_cell(path.as_posix()), extraction.text, unread=extraction.unread, notes=notes)
    if path.suffix.lower() != ".json":
        return document
    try:
        return attach_conversation(document, None, parse_conversation_cell(document.text))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _extract_text(data: bytes, path: Path) -> Extraction:
    """Dispatch on the file format. Each format's library is imported only when a file needs it."""
    suffix = path.suffix.lower()
    if not data:
        return Extraction("")
    if suffix == ".pdf" or data.startswith(b"%PDF-"):
        from steadyscore.readers.pdf import read_pdf

        return read_pdf(data, path)
    if suffix == ".docx" or (data.startswith(b"PK") and b"word/document" in data):
        from steadyscore.readers.docx import read_docx

        return read_docx(data, path)
    if suffix in (".eml", ".mhtml", ".mht"):
        from steadyscore.readers.mime import read_mime

        return read_mime(data, path)
    if suffix in _IMAGE_SUFFIXES:
        raise InputError(f"{path} is a picture. Run text recognition (OCR) on it first.")
    if suffix in _UNSUPPORTED_SUFFIXES:
        raise InputError(f"{path} is in a format that cannot be read. Save it as PDF, DOCX or text.")
    text = decode_text(data, path)
    if suffix in (".html", ".htm", ".xhtml"):
        from steadyscore.readers.html import read_html

        return read_html(text, path)
    if suffix in (".json", ".yaml", ".yml"):
        from steadyscore.readers.resume import read_resume

        return Extraction(read_resume(text, path) or text)
    return Extraction(text)


def _describe_hidden_text(extraction: Extraction) -> tuple[str, ...]:
    """Return a note on the hidden text, if any of it is not also visible elsewhere in the document."""
    if not extraction.hidden:
        return ()
    visible_text = markdown.normalize_line(extraction.text)
    fragments = dict.fromkeys(markdown.normalize_line(format_cell(fragment)) for fragment in extraction.hidden)
    hidden_text = ""
    for fragment in fragments:
        if len(hidden_text) <= _EXCERPT_LENGTH and any(map(str.isalnum, fragment)) and fragment not in visible_text:
            hidden_text = f"{hidden_text} {fragment}".lstrip()
    if not hidden_text:
        return ()
    excerpt = hidden_text if len(hidden_text) <= _EXCERPT_LENGTH else hidden_text[:_EXCERPT_LENGTH].rstrip() + "…"
    return (f'The file has hidden text, which was left out: "{excerpt}"',)
