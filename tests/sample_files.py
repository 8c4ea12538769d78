"""Write small PDF, Word and spreadsheet files for the readers' tests."""

import zipfile
from html import escape

FONTS = {"plain": "Helvetica", "bold": "Helvetica-Bold", "mono": "Courier"}


def draw_text(text, y, x=72, size=10, font="plain"):
    """Return the drawing command for one line of a page that is 612 points wide and 792 high."""
    return f"BT /{font} {size} Tf {x} {y} Td <{text.encode('cp1252').hex()}> Tj ET"


def write_pdf(path, pages, producer="Test", trailer="", page_entries="", fields=()):
    """`fields` are the dictionary entries of form widgets on the first page."""
    fonts = " ".join(
        f"/{key} << /Type /Font /Subtype /Type1 /BaseFont /{name} /Encoding /WinAnsiEncoding >>"
        for key, name in FONTS.items()
    )
    kids = " ".join(f"{4 + 2 * index} 0 R" for index in range(len(pages)))
    widgets = " ".join(f"{4 + 2 * len(pages) + index} 0 R" for index in range(len(fields)))
    form = f"/AcroForm << /Fields [{widgets}] /DA (/plain 10 Tf 0 g) /DR << /Font << {fonts} >> >> >>" if fields else ""
    objects = [
        f"<< /Type /Catalog /Pages 2 0 R {form} >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>",
        f"<< /Producer ({producer}) >>",
    ]
    for page_index, commands in enumerate(pages):
        content = "\n".join(commands)
        objects += [
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents {len(objects) + 2} 0 R"
            f" /Resources << /Font << {fonts} >> /ExtGState << /clear << /ca 0 >> >> >>"
            f" /Annots [{widgets if page_index == 0 else ''}] {page_entries} >>",
            f"<< /Length {len(content)} >>\nstream\n{content}\nendstream",
        ]
    objects += [f"<< /Type /Annot /Subtype /Widget /T (f{index}) {entries} >>" for index, entries in enumerate(fields)]
    body, xref_table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, item in enumerate(objects, 1):
        xref_table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{item}\nendobj\n"
    end = f"trailer << /Size {len(objects) + 1} /Root 1 0 R /Info 3 0 R {trailer} >>\nstartxref\n{len(body)}\n%%EOF"
    path.write_bytes((body + xref_table + end).encode("ascii"))
    return path


def write_docx(path, body, styles="", namespace="http://schemas.openxmlformats.org/wordprocessingml/2006/main"):
    """`body` and `styles` are the XML inside `w:body` and `w:styles`."""
    links = '<Relationships><Relationship Id="r1" Type="urn:types/{}" Target="{}"/></Relationships>'
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("_rels/.rels", links.format("officeDocument", "/word/document.xml"))
        archive.writestr("word/_rels/document.xml.rels", links.format("styles", "styles.xml"))
        archive.writestr("word/document.xml", f'<w:document xmlns:w="{namespace}"><w:body>{body}</w:body></w:document>')
        archive.writestr("word/styles.xml", f'<w:styles xmlns:w="{namespace}">{styles}</w:styles>')
    return path


def write_xlsx(path, sheets, merged=""):
    """`sheets` maps each name to its rows, as a list or by row number. None omits a cell."""
    main = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
    office = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    links = '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">{}</Relationships>'
    format_link = f'<Relationship Id="r{{}}" Type="{office}/{{}}" Target="{{}}"/>'.format

    def format_cell(reference, value):
        if isinstance(value, str):
            return f'<c r="{reference}" t="inlineStr"><is><t xml:space="preserve">{escape(value)}</t></is></c>'
        return "" if value is None else f'<c r="{reference}"><v>{value}</v></c>'

    def format_row(row_number, row):
        cells = "".join(format_cell(f"{chr(ord('A') + index)}{row_number}", value) for index, value in enumerate(row))
        return f'<row r="{row_number}">{cells}</row>'

    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        names = "".join(
            f'<sheet name="{name}" sheetId="{number}" r:id="r{number}"/>' for number, name in enumerate(sheets, 1)
        )
        parts = "".join(
            format_link(number, "worksheet", f"worksheets/sheet{number}.xml") for number in range(1, len(sheets) + 1)
        )
        archive.writestr("_rels/.rels", links.format(format_link(1, "officeDocument", "xl/workbook.xml")))
        archive.writestr("xl/workbook.xml", f'<workbook {main} xmlns:r="{office}"><sheets>{names}</sheets></workbook>')
        archive.writestr("xl/_rels/workbook.xml.rels", links.format(parts))
        for number, rows in enumerate(sheets.values(), 1):
            data = "".join(
                format_row(row_number, row)
                for row_number, row in (rows.items() if isinstance(rows, dict) else enumerate(rows, 1))
            )
            merges = f'<mergeCells><mergeCell ref="{merged}"/></mergeCells>' if merged else ""
            sheet = f"<worksheet {main}><sheetData>{data}</sheetData>{merges}</worksheet>"
            archive.writestr(f"xl/worksheets/sheet{number}.xml", sheet)
    return path
