"""Read a Word file, with the page headers, text boxes, form fields and tables that CV templates use."""

import io
import posixpath
import re
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, fromstring

from steadyscore.core.errors import InputError
from steadyscore.readers import markdown
from steadyscore.readers.docx.styles import (
    Styles,
    W,
    get_fill,
    get_local_name,
    get_page_backgrounds,
    get_value,
    is_enabled,
    is_hidden,
)
from steadyscore.readers.extraction import Color, Extraction
from steadyscore.readers.text import validate_unpacked_size

MAX_UNPACKED_BYTES = 100_000_000

_STRICT_NAMESPACE = b"http://purl.oclc.org/ooxml/wordprocessingml/main"
_CHARACTER_BY_ELEMENT = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Fallback repeats a text box for old versions of Word.
_SKIPPED_ELEMENTS = ("del", "moveFrom", "Fallback", "pPr", "rPr")


def read_docx(data: bytes, path: Path) -> Extraction:
    try:
        stream = io.BytesIO(data)
        validate_unpacked_size(stream, path, MAX_UNPACKED_BYTES)
        with zipfile.ZipFile(stream) as archive:
            [main_name] = [name for _, kind, name in _read_relationships(archive, "") if kind == "officeDocument"]
            parts = {
                relationship_id if kind in ("header", "footer") else kind: _parse_part(archive, name)
                for relationship_id, kind, name in _read_relationships(archive, main_name)
                if kind in ("header", "footer", "footnotes", "endnotes", "styles", "settings")
            }
            return _DocxReader(_parse_part(archive, main_name), parts).read_document()
    except InputError:
        raise
    except zipfile.BadZipFile, zlib.error, LookupError, ValueError, SyntaxError, RuntimeError, EOFError:
        raise InputError(f"{path} is damaged, has a password, or is not a Word file.") from None


def _parse_part(archive: zipfile.ZipFile, name: str) -> Element:
    """Strict Open XML differs from the usual format, as far as text goes, only in its namespace."""
    return fromstring(archive.read(name).replace(_STRICT_NAMESPACE, W.strip("{}").encode()))


def _read_relationships(archive: zipfile.ZipFile, part_name: str) -> Iterator[tuple[str, str, str]]:
    """Yield the id, type and archive member of each relationship of a part. The package itself is the part ""."""
    directory, base_name = posixpath.split(part_name)
    name = posixpath.join(directory, "_rels", f"{base_name}.rels")
    for link in _parse_part(archive, name) if name in archive.namelist() else ():
        target = posixpath.normpath(posixpath.join(directory, link.attrib["Target"])).lstrip("/")
        yield link.attrib["Id"], link.attrib["Type"].rpartition("/")[2], target


class _DocxReader:
    def __init__(self, document: Element, parts: dict[str, Element]) -> None:
        self._document, self._parts = document, parts
        self._styles = Styles(parts.get("styles", Element("styles")))
        self._page_background, self._box_background = get_page_backgrounds(document, parts.values())
        self._hidden: list[str] = []
        self._placeholders: set[Element] = set()

    def read_document(self) -> Extraction:
        [body] = _find_elements(self._document, "body")
        notes = [self._parts[kind] for kind in ("footnotes", "endnotes") if kind in self._parts]
        blocks = [
            *self._read_header_or_footer("header"),
            *(block for part in (body, *notes) for block in self._read_part(part)),
            *self._read_header_or_footer("footer"),
        ]
        return Extraction(markdown.join_blocks(blocks), self._hidden)

    def _read_header_or_footer(self, kind: str) -> list[str]:
        """Read the headers or footers. Word stores first-page and even-page variants even when they are disabled."""
        blocks: list[str] = []
        has_even_pages = "settings" in self._parts and is_enabled("evenAndOddHeaders", self._parts["settings"])
        for section in self._document.iter(f"{W}sectPr"):
            enabled_by_type = {"first": is_enabled("titlePg", section), "even": has_even_pages}
            for reference in section.iter(f"{W}{kind}Reference"):
                attributes = {name.rpartition("}")[2]: value for name, value in reference.items()}
                if enabled_by_type.get(attributes.get("type", ""), True):
                    blocks += self._read_part(self._parts[attributes["id"]])
        return [block for block in dict.fromkeys(blocks) if not markdown.is_page_number(block)]

    def _read_part(self, part: Element) -> list[str]:
        for control in part.iter(f"{W}sdt"):
            if is_enabled("sdtPr/showingPlcHdr", control):
                self._placeholders.update(control.iter(f"{W}r"))
        return list(self._read_blocks(part, self._page_background))

    def _read_blocks(self, parent: Element, background: Color | None) -> Iterator[str]:
        for element in _find_elements(parent, "p", "tbl"):
            if element.tag == f"{W}tbl":
                yield from self._read_table(element, background)
            else:
                yield self._read_paragraph(element, background)
                for box in _find_elements(element, "txbxContent"):
                    yield from self._read_blocks(box, self._box_background)

    def _read_table(self, table: Element, background: Color | None) -> list[str]:
        # A table style shades cells by position, which is not resolved here, so the background is unknown.
        background = get_fill("tblPr/shd", [table], None if self._styles.has_table_shading(table) else background)
        return markdown.format_table(
            [
                list(self._read_blocks(cell, get_fill("tcPr/shd", [cell], background)))
                for cell in _find_elements(row, "tc")
            ]
            for row in _find_elements(table, "tr")
        )

    def _read_paragraph(self, paragraph: Element, background: Color | None) -> str:
        styles = self._styles.resolve_paragraph(paragraph)
        style_chain = [paragraph, *styles]
        level = _get_heading_level(style_chain)
        background = get_fill("pPr/shd", style_chain, background)
        parts, hidden, is_bold = [], [], True
        for run in _find_elements(paragraph, "r"):
            # Templates leave their section headings as placeholders. Any other placeholder is an unfilled field.
            if run in self._placeholders and not level:
                continue
            properties = self._styles.resolve_run(run, styles)
            text = "".join(_read_run_child(child, properties.get("rFonts", "")) for child in run)
            if text.strip() and is_hidden(properties, background):
                hidden.append(text)
                parts.append("" if "vanish" in properties else " ")
            elif "strike" not in properties and "dstrike" not in properties:
                parts.append(
                    markdown.format_superscript(text) if properties.get("vertAlign") == "superscript" else text
                )
                is_bold &= is_enabled("rPr/b", run) or not text.strip()
        if hidden:
            self._hidden.append("".join(hidden))
        text = "".join(parts)
        if level:
            return markdown.format_heading(text, level)
        if get_value("pPr/numPr/numId", *style_chain) not in (None, "0"):
            return markdown.format_list_item(text, min(int(get_value("pPr/numPr/ilvl", *style_chain) or 0), 8))
        return markdown.format_paragraph(text, is_bold=is_bold)


def _find_elements(parent: Element, *names: str) -> Iterator[Element]:
    """Yield the nearest descendants with these `names`, searching through wrappers such as links and insertions."""
    for child in parent:
        name = get_local_name(child)
        if name in names:
            yield child
        elif name not in _SKIPPED_ELEMENTS:
            yield from _find_elements(child, *names)


def _get_heading_level(style_chain: list[Element]) -> int:
    for style in style_chain[1:]:
        if title := re.fullmatch(r"heading (\d)|title", (get_value("name", style) or "").lower()):
            return int(title[1] or 1)
    outline_level = get_value("pPr/outlineLvl", *style_chain)
    return 0 if outline_level in (None, "9") else int(outline_level or 0) + 1


def _read_run_child(child: Element, font: str) -> str:
    match name := get_local_name(child):
        case "t":
            return markdown.translate_checkboxes(child.text or "", font)
        case "sym":
            symbol = chr(0xF000 | int(child.get(f"{W}char", "0"), 16))
            return markdown.translate_checkboxes(symbol, child.get(f"{W}font", ""))
        case "fldChar" if (box := child.find(f"{W}ffData/{W}checkBox")) is not None:
            setting = "default" if get_value("checked", box) is None else "checked"
            return markdown.format_checkbox(is_enabled(setting, box))
        case "fldChar" if (choices := child.find(f"{W}ffData/{W}ddList")) is not None:
            entries = [entry.get(f"{W}val", "") for entry in choices.iter(f"{W}listEntry")]
            index = int(get_value("result", choices) or get_value("default", choices) or 0)
            return "".join(entries[index : index + 1])
    return _CHARACTER_BY_ELEMENT.get(name, "")
