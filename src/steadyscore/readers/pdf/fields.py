"""Read the values of a PDF form's fields. They are annotations, and not part of the page's text."""

import ctypes
from collections.abc import Callable, Iterator
from functools import partial

import pypdfium2.raw as raw  # type: ignore[import-untyped]

from steadyscore.readers import markdown
from steadyscore.readers.pdf.words import Box, Handle, Line, PageContent, TextStyle, Word

_FIELD_STYLE = TextStyle(size=10)
_BOX_FIELDS = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
_CHOICE_FIELDS = (raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX)


def read_fields(content: PageContent) -> Iterator[Word]:
    """Yield the value of each filled field and text annotation. One that is flagged as hidden has an empty box."""
    for index in range(raw.FPDFPage_GetAnnotCount(content.page)):
        annotation = raw.FPDFPage_GetAnnot(content.page, index)
        try:
            if text := markdown.normalize_line(_read_value(annotation, content.page.formenv)):
                rect = raw.FS_RECTF()
                if not raw.FPDFAnnot_GetFlags(annotation) & (raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW):
                    raw.FPDFAnnot_GetRect(annotation, rect)
                box = content.to_box(rect.left, rect.bottom, rect.right, rect.top)
                yield Word(text, box, min(box.bottom, box.top + _FIELD_STYLE.size), _FIELD_STYLE, is_field=True)
        finally:
            raw.FPDFPage_CloseAnnot(annotation)


def merge_fields(lines: list[Line], fields: list[Word]) -> list[Line]:
    """Insert each field into the row of its label, and sort the rows from top to bottom."""
    rows = sorted((list(line) for line in lines), key=lambda line: line[0].baseline)
    for field in sorted(fields, key=lambda field: field.box.left):
        first_line = Box(field.box.left, field.box.top, field.box.right, min(field.box.bottom, field.box.top + 24))
        adjacent_rows = [
            row for row in rows if first_line.top <= (row[0].box.top + row[0].box.bottom) / 2 <= first_line.bottom
        ]
        if not adjacent_rows:
            rows.append([field])
            continue
        row = min(adjacent_rows, key=lambda row: min(abs(word.box.right - field.box.left) for word in row))
        # The value takes its label's size, so that it neither becomes a heading nor splits the line.
        field.baseline, field.style = row[0].baseline, TextStyle(row[0].style.size)
        row.insert(sum(word.box.left < field.box.left for word in row), field)
    return sorted(rows, key=lambda line: line[0].baseline)


def _read_value(annotation: Handle, form: Handle) -> str:
    subtype = raw.FPDFAnnot_GetSubtype(annotation)
    if subtype == raw.FPDF_ANNOT_FREETEXT:
        return _read_string(partial(raw.FPDFAnnot_GetStringValue, annotation, b"Contents"))
    if subtype != raw.FPDF_ANNOT_WIDGET or not form:
        return ""
    field_type = raw.FPDFAnnot_GetFormFieldType(form, annotation)
    if field_type in _BOX_FIELDS:
        return markdown.format_checkbox(bool(raw.FPDFAnnot_IsChecked(form, annotation)))
    if field_type in _CHOICE_FIELDS:
        indexes = range(raw.FPDFAnnot_GetOptionCount(form, annotation))
        selected = [index for index in indexes if raw.FPDFAnnot_IsOptionSelected(form, annotation, index)]
        if selected:  # the stored value can be a code, and the label is what is displayed
            return ", ".join(
                _read_string(partial(raw.FPDFAnnot_GetOptionLabel, form, annotation, index)) for index in selected
            )
    is_password = raw.FPDFAnnot_GetFormFieldFlags(form, annotation) & raw.FPDF_FORMFLAG_TEXT_PASSWORD
    if is_password or field_type not in (raw.FPDF_FORMFIELD_TEXTFIELD, *_CHOICE_FIELDS):
        return ""
    return _read_string(partial(raw.FPDFAnnot_GetFormFieldValue, form, annotation))


def _read_string(fill_buffer: Callable[[Handle, int], int]) -> str:
    byte_count = fill_buffer(None, 0)
    buffer = (ctypes.c_ushort * (byte_count // 2))()
    fill_buffer(buffer, byte_count)
    return bytes(buffer)[:-2].decode("utf-16-le", "replace")
