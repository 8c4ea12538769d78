"""Build the Markdown subset that every document format is converted to."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from pathlib import Path

from steadyscore.core.errors import InputError
from steadyscore.core.passages import BULLETS

MAX_CHARACTERS = 5_000_000
CHECKBOXES = ("☐", "☒")

_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_INVISIBLE_CHARACTERS = re.compile("[\0-\x08\xad\u200b\ufeff\ue000-\uf8ff]")  # controls, soft hyphens and icon fonts
_BULLET = re.compile(rf"\s*(?:[{BULLETS}\uf0b7\uf0a7\uf0d8\uf0fc\uf076]|[-*–·]\s)")
_LIST_ITEM = re.compile(r" *- ")
_SUPERSCRIPTS = str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")
# By font: the codes of unchecked boxes, checked boxes and check marks. A file may add 0xF000 to a code.
_CHECKBOX_CODES = {
    "wingdings2": (b"\x2a\xa3", b"\x51\x52\x53\x54", b"\x50"),
    "wingdings": (b"\x6f\x70\x71\x72\xa8", b"\x78\xfd\xfe", b"\xfc"),
}
_CHECKBOX_TABLES = {
    font: {
        offset + code: symbol
        for codes, symbol in zip(groups, "☐☒✓", strict=True)
        for code in codes
        for offset in (0, 0xF000)
    }
    for font, groups in _CHECKBOX_CODES.items()
}
_DESIRABLE_COLUMN = re.compile(r"(?i)\W*(?:desir(?:able|ed)|preferred)(?: (?:criteria|qualifications|skills))?\W*")


def build_length_error(path: Path) -> InputError:
    return InputError(f"{path} has more text than the limit of {MAX_CHARACTERS:,} characters.")


def strip_front_matter(text: str) -> str:
    """Remove the front matter: a site generator's settings between two `---` lines at the start of `text`."""
    return re.sub(r"\A---[ \t]*\n(?=#|[\w-]+:).*?\n---[ \t]*(?:\n|\Z)", "", text, flags=re.DOTALL)


def normalize_line(text: str) -> str:
    """Collapse white space, expand ligatures and remove invisible characters."""
    return " ".join(_INVISIBLE_CHARACTERS.sub("", text).translate(_LIGATURES).split())


def format_checkbox(is_checked: bool) -> str:
    unchecked, checked = CHECKBOXES
    return checked if is_checked else unchecked


def translate_checkboxes(text: str, font: str) -> str:
    """Replace the boxes of a symbol font, which are stored as letters or private code points, with Unicode boxes."""
    name = font.replace(" ", "").lower()
    return next((text.translate(table) for key, table in _CHECKBOX_TABLES.items() if key in name), text)


def format_superscript(text: str) -> str:
    """Mark a superscript number, so that 10⁶ does not become 106."""
    if re.fullmatch(r"\s*[+−-]?\d+[+−-]?[\s,.]*", text):
        return text.translate(_SUPERSCRIPTS)
    return f"^{text}" if text[:1].isdigit() else text


def split_bullet(text: str) -> tuple[bool, str]:
    """Return whether `text` starts with a bullet character, and the text after it."""
    bullet = _BULLET.match(text)
    return bool(bullet), text[bullet.end() :] if bullet else text


def is_page_number(text: str) -> bool:
    return re.fullmatch(r"(?i)[-– ]*(?:page ?)?\d{1,3}(?: ?(?:/|of) ?\d{1,3})?[-– ]*", text) is not None


def format_heading(text: str, level: int) -> str:
    return f"{'#' * min(level, 6)} {title}" if (title := normalize_line(text)) else ""


def format_list_item(text: str, depth: int = 0) -> str:
    indent = "  " * depth
    return f"{indent}- " + f"\n{indent}  ".join(lines) if (lines := _split_lines(text)) else ""


def format_paragraph(text: str, is_bold: bool = False) -> str:
    """Format a paragraph. `is_bold` applies only to a single short line, where it acts as a heading."""
    lines = [
        format_list_item(content) if has_bullet else normalize_line(content)
        for has_bullet, content in map(split_bullet, text.splitlines())
    ]
    block = "\n".join(lines).strip()
    return f"**{block}**" if is_bold and re.fullmatch(r"[^\W_][^*.!?\n]{0,60}", block) else block


def format_table(rows: Iterable[Sequence[Sequence[str]]]) -> list[str]:
    """Format `rows` of cells of blocks. The cells of a layout-only row become consecutive blocks."""
    blocks: list[str] = []
    lines: list[str] = []
    keep_columns = False  # under "Essential | Desirable", an item's meaning depends on its column
    for row in rows:
        cells = [[block for block in cell if block] for cell in row]
        keep_columns = keep_columns or any(_DESIRABLE_COLUMN.fullmatch("".join(cell)) for cell in cells[1:])
        if keep_columns or (sum(map(bool, cells)) > 1 and all(map(_is_simple_cell, cells))):
            texts = [normalize_line("<br>".join(cell)).removeprefix("**").removesuffix("**") for cell in cells]
            lines.append(f"| {' | '.join(texts)} |")
            if len(lines) == 1:
                lines.append("|" + " --- |" * len(cells))
        elif any(cells):
            blocks += ["\n".join(lines), *(block for cell in cells for block in cell)]
            lines = []
    return [*blocks, "\n".join(lines)]


def join_blocks(blocks: Iterable[str]) -> str:
    """Join `blocks` with a blank line, or with one line break between list items."""
    parts: list[str] = []
    for block in filter(None, blocks):
        if parts:
            parts.append("\n" if _LIST_ITEM.match(parts[-1]) and _LIST_ITEM.match(block) else "\n\n")
        parts.append(block)
    return "".join(parts) + "\n" if parts else ""


def _split_lines(text: str) -> list[str]:
    return [normalized for line in text.splitlines() if (normalized := normalize_line(line))]


def _is_simple_cell(cell: Sequence[str]) -> bool:
    return len(cell) < 2 and not any(block.count("\n") > 1 or re.match(r"#+ | *- ", block) for block in cell)
