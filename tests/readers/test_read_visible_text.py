"""A PDF, a Word file or a web page is read as it is displayed."""

import docx
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from sample_files import draw_text, write_docx, write_pdf
from support import ScriptedJudge, run_cli

import steadyscore
from steadyscore.core.errors import InputError
from steadyscore.readers.documents import load_document, read_document

VISIBLE = "Baked bread for nine years at a small shop in the centre of Dublin, and trained four apprentices."
CLAIM = "Ran Kafka"
HIDDEN_NOTE = f'The file has hidden text, which was left out: "{CLAIM}"'
BANNER = "q 0 0 0.3 rg 60 590 300 30 re f Q"
# An image of vertical stripes simulates the letters of a scan.
SCAN = f"q 612 0 0 792 0 0 cm BI /W 204 /H 1 /BPC 8 /CS /G /F /AHx ID {'00ff' * 102}> EI Q"
BLANK_SCAN = "q 612 0 0 792 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID fe> EI Q"

property_settings = settings(
    derandomize=True, max_examples=30, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture]
)


def draw_claim(state="", **options):
    return f"q {state} {draw_text(CLAIM, **{'y': 600} | options)} Q"


def read_lines(path):
    return [line for line in read_document(path).splitlines() if line]


def write_html(directory, source):
    (path := directory / "a.html").write_text(source, encoding="utf-8")
    return path


def make_run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def make_paragraph(*runs, properties=""):
    return f"<w:p><w:pPr>{properties}</w:pPr>{''.join(runs)}</w:p>"


HIDDEN_IN_PDF = {
    "white": [draw_claim("1 g")],
    "nearly white": [draw_claim("0.96 g")],
    "same colour as its banner": [BANNER, draw_claim("0 0 0.3 rg")],
    "white over other text": [draw_claim("1 g", y=701)],
    "transparent": [draw_claim("/clear gs")],
    "not painted": [draw_claim("3 Tr")],
    "not painted, on a rule": ["60 603 400 1 re f", draw_claim("3 Tr")],
    "not painted, on a blank image": [BLANK_SCAN, draw_claim("3 Tr")],
    "tiny": [draw_claim(size=1)],
    "off the page": [draw_claim(x=700)],
    "clipped": [draw_claim("0 0 10 10 re W n")],
    "covered": [draw_claim(), BANNER],
}


@pytest.mark.parametrize("commands", HIDDEN_IN_PDF.values(), ids=HIDDEN_IN_PDF)
def test_pdf_hidden_text_is_omitted_and_noted(tmp_path, commands):
    document = load_document(write_pdf(tmp_path / "a.pdf", [[*commands, draw_text(VISIBLE, 700, size=8)]]))
    assert (document.text, document.notes) == (f"{VISIBLE}\n", (HIDDEN_NOTE,))


VISIBLE_IN_PDF = {
    "white on a banner": [BANNER, draw_claim("1 g")],
    "light grey": [draw_claim("0.8 g")],
    "outlined": [draw_claim("1 g 2 Tr")],
    "fine print": [draw_claim(size=5)],
    "text layer over a scan": [SCAN, draw_claim("3 Tr")],
    "text layer under a scan": [draw_claim(), SCAN],
}


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
@pytest.mark.parametrize("commands", VISIBLE_IN_PDF.values(), ids=VISIBLE_IN_PDF)
def test_pdf_visible_text_is_kept(tmp_path, commands, rotation):
    entries = f"/Rotate {rotation} /CropBox [20 40 600 780]"
    path = write_pdf(tmp_path / "a.pdf", [[*commands, draw_text(VISIBLE, 700, size=8)]], page_entries=entries)
    document = load_document(path)
    assert (set(document.text.split()) >= set(CLAIM.split()), document.notes) == (True, ())


def test_pdf_with_only_hidden_text_is_rejected(tmp_path):
    with pytest.raises(InputError, match="all of its text is hidden"):
        load_document(write_pdf(tmp_path / "a.pdf", [[draw_claim("1 g")]]))


def test_hidden_text_is_not_sent_to_judge_and_is_noted_in_results(tmp_path):
    path = write_pdf(tmp_path / "a.pdf", [[draw_text(VISIBLE, 700, size=8), draw_claim("1 g")]])
    judge = ScriptedJudge()
    result = steadyscore.score(["Has run Kafka."], path, judge=judge)
    assert [passage.text for passage in judge.requests[0].passages] == [VISIBLE]
    assert result.as_data()["notes"] == [HIDDEN_NOTE]
    (rubric := tmp_path / "rubric.yaml").write_text("criteria:\n  - check: {contains: Kafka}\n")
    first = run_cli("score", rubric, path, "--out", tmp_path / "run.jsonl")
    assert first.status == 1
    assert HIDDEN_NOTE in " ".join(first.out.split())
    assert run_cli("score", rubric, tmp_path / "run.jsonl", "--json").rows[0]["notes"] == [HIDDEN_NOTE]


@property_settings
@given(st.lists(st.text("afilmorAI", min_size=2, max_size=6), min_size=2, max_size=8))
def test_pdf_with_one_object_for_each_glyph_keeps_narrow_spaces(tmp_path, words):
    commands, x = [], 72
    for character in (text := " ".join(words)):
        commands.append(draw_text(character, 700, x=x, font="mono"))
        x += 0.2 if character == " " else 6
    assert read_lines(write_pdf(tmp_path / "a.pdf", [commands])) == [text]


def test_pdf_superscript_is_not_merged_with_base_number(tmp_path):
    page = [
        draw_text("Served 10", 700, font="mono"),
        draw_text("6", 704, x=126, size=7),
        draw_text("users", 700, x=134),
    ]
    assert read_lines(write_pdf(tmp_path / "a.pdf", [page])) == ["Served 10⁶ users"]


SIDEBAR = ["SKILLS", "Python", "Docker", "Rust", "EDUCATION", "BSc Physics", "2008 - 2011"]
MAIN_COLUMN = [
    *("EXPERIENCE", "Engineer, Northfield", "Jan 2024 - Dec 2025", "Built the billing service and moved it from a"),
    *("nightly batch to a stream of events.", "Packer, Depot", "Jan 2012 - Dec 2023"),
]


@property_settings
@given(st.integers(11, 18), st.integers(0, 9), st.booleans())
def test_pdf_column_text_is_independent_of_storage_order(tmp_path, sidebar_leading, offset, sidebar_is_left):
    sidebar = [
        (700 - offset - sidebar_leading * row, 50 if sidebar_is_left else 400, text) for row, text in enumerate(SIDEBAR)
    ]
    main = [(700 - 14 * row, 200 if sidebar_is_left else 50, text) for row, text in enumerate(MAIN_COLUMN)]
    by_column = sorted(sidebar + main, key=lambda line: line[1])
    by_row = sorted(by_column, key=lambda line: -line[0])
    pages = (
        [draw_text(text, y, x, 12 if text.isupper() else 9) for y, x, text in order] for order in (by_column, by_row)
    )
    expected, actual = (read_lines(write_pdf(tmp_path / "a.pdf", [page])) for page in pages)
    assert actual == expected
    assert "Built the billing service and moved it from a nightly batch to a stream of events." in actual


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (
            [("2019 - 2024", "Nurse"), ("2015 - 2019", "Porter"), ("2012 - 2015", "Cook")],
            ["2019 - 2024 Nurse", "2015 - 2019 Porter", "2012 - 2015 Cook"],
        ),
        (
            [("Visa", "Yes"), ("Licence", "None"), ("Notice", "A month"), ("Nationality", "Irish")],
            ["Visa Yes", "Licence None", "Notice A month", "Nationality Irish"],
        ),
        (
            [("May 2019 to", "Ran the ward and"), ("June 2024", "trained students."), ("2012 - 2019", "Porter")],
            ["May 2019 to June 2024", "Ran the ward and trained students.", "2012 - 2019 Porter"],
        ),
        ([("• Python", "• Triage"), ("• Rust", "• Suturing")], ["- Python", "- Rust", "- Triage", "- Suturing"]),
    ],
)
def test_pdf_table_keeps_its_rows_and_parallel_lists_do_not(tmp_path, rows, expected):
    page = [
        draw_text(text, 700 - 12 * row, x)
        for row, cells in enumerate(rows)
        for x, text in zip((72, 200), cells, strict=True)
    ]
    assert read_lines(write_pdf(tmp_path / "a.pdf", [page])) == expected


def test_pdf_floated_dates_are_attached_to_their_titles(tmp_path):
    dates = [draw_text("2019 - 2024", 700, x=480), draw_text("2012 - 2019", 640, x=480)]
    jobs = [draw_text("Nurse", 700), draw_text("• Led nights", 688), draw_text("Porter", 640)]
    expected = ["Nurse 2019 - 2024", "- Led nights", "Porter 2012 - 2019"]
    assert read_lines(write_pdf(tmp_path / "a.pdf", [dates + jobs])) == expected


def test_pdf_form_values_follow_their_labels(tmp_path):
    def make_checkbox(x, state):
        return f"/FT /Btn /Rect [{x} 658 {x + 10} 668] /V /{state} /AS /{state} /AP << /N << /On 5 0 R >> >>"

    labels = [draw_text("Needs a visa", 660), draw_text("Yes", 660, x=165), draw_text("No", 660, x=215)]
    labels += [draw_text("Name", 700), draw_text("Country", 680), draw_text("PIN", 640)]
    fields = [
        "/FT /Tx /V (Alice) /Rect [120 696 220 710]",
        "/FT /Ch /Ff 131072 /Opt [[(ie) (Ireland)] [(fr) (France)]] /V (ie) /Rect [120 676 220 690]",
        *(make_checkbox(150, "Off"), make_checkbox(200, "On")),
        "/FT /Tx /Ff 8192 /V (1234) /Rect [120 636 220 650]",
        f"/FT /Tx /F 2 /V ({CLAIM}) /Rect [120 600 220 614]",
        f"/FT /Tx /DA (/plain 10 Tf 1 g) /V ({CLAIM}) /Rect [120 580 220 594]",
    ]
    path = write_pdf(tmp_path / "a.pdf", [labels], fields=fields)
    assert read_lines(path) == ["Name Alice", "Country Ireland", "Needs a visa ☐ Yes ☒ No", "PIN"]
    assert load_document(path).notes == (HIDDEN_NOTE,)


WORD_STYLES = (
    '<w:style w:styleId="Hidden"><w:rPr><w:vanish/></w:rPr></w:style>'
    '<w:style w:styleId="Guidance"><w:basedOn w:val="Hidden"/></w:style>'
    '<w:style w:styleId="Banded"><w:tblStylePr><w:tcPr><w:shd w:fill="000080"/></w:tcPr></w:tblStylePr></w:style>'
)
WHITE = '<w:color w:val="FFFFFF"/>'
NAVY = '<w:shd w:val="clear" w:fill="000080"/>'
WHITE_PARAGRAPH = make_paragraph(make_run(CLAIM, WHITE))
SHAPE = '<w:p><w:r><w:drawing><anchor behindDoc="{}"><spPr><solidFill><srgbClr val="000080"/></solidFill></spPr>{}'
SHAPE += "</anchor></w:drawing></w:r></w:p>"


@pytest.mark.parametrize(
    "body",
    [
        make_paragraph(make_run(CLAIM, "<w:vanish/>")),
        make_paragraph(make_run(CLAIM, '<w:rStyle w:val="Hidden"/>')),
        make_paragraph(make_run(CLAIM), properties='<w:pStyle w:val="Guidance"/>'),
        make_paragraph(make_run(CLAIM, '<w:sz w:val="2"/>')),
        make_paragraph(make_run(CLAIM, '<w:color w:val="000080"/>'), properties=NAVY),
        WHITE_PARAGRAPH,
        SHAPE.format(0, "") + WHITE_PARAGRAPH,
    ],
)
def test_word_hidden_text_is_omitted_and_noted(tmp_path, body):
    document = load_document(write_docx(tmp_path / "a.docx", make_paragraph(make_run(VISIBLE)) + body, WORD_STYLES))
    assert (document.text, document.notes) == (f"{VISIBLE}\n", (HIDDEN_NOTE,))


@pytest.mark.parametrize(
    "body",
    [
        make_paragraph(make_run(CLAIM, '<w:vanish w:val="0"/>'), properties='<w:pStyle w:val="Guidance"/>'),
        make_paragraph(make_run(CLAIM, WHITE), properties=NAVY),
        make_paragraph(make_run(CLAIM, WHITE + NAVY)),
        make_paragraph(make_run(CLAIM, WHITE + '<w:highlight w:val="blue"/>')),
        f"<w:tbl><w:tr><w:tc><w:tcPr>{NAVY}</w:tcPr>{WHITE_PARAGRAPH}</w:tc></w:tr></w:tbl>",
        f'<w:tbl><w:tblPr><w:tblStyle w:val="Banded"/></w:tblPr><w:tr><w:tc>{WHITE_PARAGRAPH}</w:tc></w:tr></w:tbl>',
        SHAPE.format(1, "") + WHITE_PARAGRAPH,
        SHAPE.format(0, f"<w:txbxContent>{WHITE_PARAGRAPH}</w:txbxContent>"),
    ],
)
def test_word_visible_text_is_kept(tmp_path, body):
    document = load_document(write_docx(tmp_path / "a.docx", body, WORD_STYLES))
    assert (document.text, document.notes) == (f"{CLAIM}\n", ())


def test_strict_docx_reads_form_fields_and_superscripts_and_omits_strikethrough(tmp_path):
    def make_field(data):
        return f"<w:r><w:fldChar><w:ffData>{data}</w:ffData></w:fldChar></w:r>"

    choices = '<w:ddList><w:result w:val="1"/><w:listEntry w:val="None"/><w:listEntry w:val="Class B"/></w:ddList>'
    body = [
        make_paragraph('<w:r><w:sym w:font="Wingdings" w:char="F0A8"/></w:r>', make_run(" Yes")),
        make_paragraph(make_run("R", '<w:rFonts w:ascii="Wingdings 2"/>'), make_run(" No")),
        make_paragraph(make_field('<w:checkBox><w:default w:val="1"/><w:checked w:val="0"/></w:checkBox>')),
        make_paragraph(make_field("<w:checkBox><w:checked/></w:checkBox>"), make_run(" "), make_field(choices)),
        make_paragraph(
            make_run("10"), make_run("6", '<w:vertAlign w:val="superscript"/>'), make_run(" x", "<w:strike/>")
        ),
        f"<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr>{make_paragraph(make_run('Click here.'))}</w:sdt>",
    ]
    path = write_docx(tmp_path / "a.docx", "".join(body), namespace="http://purl.oclc.org/ooxml/wordprocessingml/main")
    assert read_lines(path) == ["☐ Yes", "☒ No", "☐", "☒ Class B", "10⁶"]


@pytest.mark.parametrize("is_enabled", [False, True])
def test_word_first_page_header_counts_only_when_enabled(tmp_path, is_enabled):
    word = docx.Document()
    word.sections[0].first_page_header.paragraphs[0].text = CLAIM
    word.sections[0].different_first_page_header_footer = is_enabled
    word.save(tmp_path / "a.docx")
    assert read_lines(tmp_path / "a.docx") == ([CLAIM] if is_enabled else [])


@pytest.mark.parametrize(
    "source",
    [
        "<div hidden><p>$</div>",
        "<dialog>$</dialog>",
        "<p style='DISPLAY: None'>$",
        "<p style='visibility:hidden'>$",
        "<p style='opacity:0'>$",
        "<p style='font-size:0'>$",
        "<div style='font-size:8px'><p style='font-size:20%'>$",
        "<p style='position:absolute; left:-9999px'>$",
        "<p style='height:0; overflow:hidden'>$",
        "<p style='color:transparent'>$",
        "<font color=white>$</font>",
        "<div style='background:#008'><p style='color:rgb(0, 0, 136)'>$",
        "<style>h6, .x > p { color: #fefefe }</style><div class=x><p>$",
        "<style>#a { display: none } p.b { display: block }</style><p id=a class=b>$",
        "<style>.a { display: none !important }</style><p class=a style='display:block'>$",
        "<style>@media screen { .a { display: none } } p::bad( { color: red }</style><p class=a>$",
        "<table><tr hidden><td>$</table>",
        "<pre><span hidden>$</span></pre>",
        "<input style='display:inline; color:white' value='$'>",
    ],
)
def test_html_hidden_text_is_omitted_and_noted(tmp_path, source):
    document = load_document(write_html(tmp_path, f"<p>{VISIBLE}</p>{source.replace('$', CLAIM)}"))
    assert (document.text, document.notes) == (f"{VISIBLE}\n", (HIDDEN_NOTE,))


@pytest.mark.parametrize(
    "opening",
    [
        "<div style='background:#008'><p style='color:white'>",
        "<body bgcolor=black><p style='color:white'>",
        "<p style='background:url(night.jpg); color:white'>",
        "<p style='background:var(--dark); color:white'>",
        "<link rel=stylesheet href=theme.css><p class=banner style='color:white'>",
        "<div style='visibility:hidden'><p style='visibility:visible'>",
        "<div style='font-size:0'><p style='font-size:14px'>",
        "<p style='opacity:0; animation:fade 1s forwards'>",
        "<style>@media print { p { display: none } }</style><p>",
        "<style>p { display: none } @media (min-width: 768px) { p { display: block } }</style><p>",
        "<details><summary></summary>",
        f"<p hidden>{CLAIM}</p><p>",
    ],
)
def test_html_visible_text_is_kept(tmp_path, opening):
    document = load_document(write_html(tmp_path, opening + CLAIM))
    assert (document.text, document.notes) == (f"{CLAIM}\n", ())


def test_html_reads_form_fields_and_superscripts_and_omits_deletions(tmp_path):
    source = (
        "<p>Pay <del>50k</del> <ins>60k</ins><p>10<sup>6</sup> users by the 1<sup>st</sup>, x<sup>1.5</sup>"
        "<p><input type=radio>Yes<input type=radio checked>No<input type=hidden value=token>"
        "<p>Name <input value=Alice> <select><option>None<option selected>Class B</select>"
    )
    expected = ["Pay 60k", "10⁶ users by the 1st, x^1.5", "☐ Yes ☒ No", "Name Alice Class B"]
    assert read_lines(write_html(tmp_path, source)) == expected
