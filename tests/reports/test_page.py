"""The HTML report, in a real browser."""

import base64
import json
import re
from collections import Counter
from pathlib import Path

import pypdfium2
import pytest
from browser import Browser
from loopback import Loopback
from selenium.webdriver import Keys
from selenium.webdriver.support.select import Select
from support import EXAMPLES, ScriptedJudge, run_cli

from steadyscore import Answer, Document, Rubric, Verdict, load_rubric, score_many
from steadyscore.api.report import report

SAMPLES = Path(__file__).parents[1] / "samples"
SAMPLE_NAMES = ["run-v1.jsonl", "stability-v1.json", "ladder-v1.json", "comparison-v1.json"]
CRITERIA = [{"id": "sorry", "text": "Apologises."}, {"id": "refund", "text": "Offers a refund."}]
ROW_LINKS = "#rows th a"

UNSAFE_TEXT = '</script><b id="injected">{{ 7 * 7 }}</b> \'&amp; \x1b[31m \u202egnirts 第一句'
DISPLAYED_TEXT = '</script><b id="injected">{{ 7 * 7 }}</b> \'&amp; \\x1b[31m \\u202egnirts 第一句'


@pytest.fixture(scope="module")
def chromium():
    with Browser() as browser:
        yield browser


@pytest.fixture
def browser(chromium):
    """No page may log an error, such as a script's or a request that the content security policy blocked."""
    yield chromium
    assert chromium.get_log("browser") == []


def judge_by_keyword(request, question):
    evidence = tuple(passage.number for passage in request.passages if question.id in passage.text)
    return Verdict("fully_fulfilled" if evidence else "not_stated", evidence)


def write_run_page(directory, rubric, documents, script=judge_by_keyword, **options):
    score_many(rubric, documents, judge=ScriptedJudge(script), out=directory / "run.jsonl", cache=False, **options)
    return report(directory / "run.jsonl")


def write_sample_page(directory, name):
    return report(SAMPLES / name, directory / "page.html")


@pytest.fixture(scope="module")
def long_run_page(tmp_path_factory):
    """Of 150 rows, every third passes, the next lacks the refund, and the next lacks both."""
    endings = ["We are sorry. We will refund it.", "We are sorry.", "No."]
    rows = [
        {"id": f"row-{number}", "text": f"Order {number} came late. {endings[number % 3]}"} for number in range(150)
    ]
    return write_run_page(tmp_path_factory.mktemp("long"), CRITERIA, rows)


def test_a_run_is_ranked_and_shows_the_cited_passages_beside_the_verdicts(browser, tmp_path):
    browser.visit(write_sample_page(tmp_path, "run-v1.jsonl"))
    assert browser.texts("#rows tr") == [
        "1 a pass 100 100 S",
        "2 b Scores 50, below the pass mark of 55. fail 50 50 D",
        "3 c The text is empty. fail 0 0 D",
    ]
    assert browser.texts(".verdicts li") == [
        "fully fulfilled refund Offers a refund. 2 We will refund you. A refund is promised.",
        "fully fulfilled sorry Apologises. 1 We are sorry. It says sorry.",
    ]
    assert browser.texts(".cited") == ["We are sorry. sorry", "We will refund you. refund"]
    verdicts, passages = browser.one(".verdicts").rect, browser.one(".passages").rect
    assert (passages["y"], passages["x"] > verdicts["x"] + verdicts["width"]) == (verdicts["y"], True)


def test_scores_and_bounds_are_drawn_against_the_pass_mark(browser, tmp_path):
    uncertain_verdict = Verdict("partially_fulfilled", (1,), contenders=("fully_fulfilled",))
    browser.visit(
        write_run_page(tmp_path, CRITERIA, ["Hello."], {"sorry": "mostly_unfulfilled", "refund": uncertain_verdict})
    )
    box = "const {x, width} = document.querySelector(arguments[0]).getBBox(); return [x, x + width]"
    track, mark, bounds = (browser.execute_script(box, part) for part in (".track", ".mark", ".bounds"))
    assert [round(100 * x / track[1], 1) for x in (mark[0], *bounds)] == [55, 37.5, 62.5]
    assert browser.texts(".gauge circle") == []
    assert browser.texts(".headline p")[0] == "undecided score 37.5 to 62.5"
    assert browser.texts(".alert li") == ["refund: Offers a refund."]


def test_filters_include_rows_beyond_the_first_page(browser, long_run_page):
    browser.visit(long_run_page)
    assert browser.texts(ROW_LINKS) == [f"row-{number}" for number in range(0, 75, 3)]
    Select(browser.one("[name=order]")).select_by_visible_text("Reversed")
    browser.wait(lambda: browser.texts(ROW_LINKS)[:2] == ["row-149", "row-146"])
    Select(browser.one("[name=tag]")).select_by_visible_text("fail (100)")
    browser.wait(lambda: browser.texts("#count") == ["Showing 25 of 100 matches in 150"])
    Select(browser.find_elements("name", "tag")[-1]).select_by_visible_text("Apologises. (50)")
    browser.one("input").send_keys("ROW-11")
    browser.wait(lambda: browser.texts(ROW_LINKS) == ["row-119", "row-116", "row-113", "row-110", "row-11"])
    assert browser.texts("#rows .position")[0] == "140"
    assert browser.texts(".passages li") == ["Order 119 came late.", "No."]
    browser.one("input").send_keys("x")
    browser.wait(lambda: browser.texts("#count") == ["Nothing matches"])
    assert browser.texts("article") == []


def test_a_link_opens_its_document_and_more_rows_can_be_shown(browser, long_run_page):
    browser.visit(long_run_page, "#d2")
    browser.wait(lambda: browser.texts("article h2") == ["row-1"])
    assert browser.texts("#count") == ["Showing 51 to 75 of 150"]
    browser.one("#more").click()
    browser.wait(lambda: browser.focused == "row-76")
    browser.one("#earlier").click()
    browser.wait(lambda: browser.texts("#count") == ["Showing 150 of 150"])
    assert (len(set(browser.texts(ROW_LINKS))), browser.texts("#more, #earlier")) == (150, [])


def test_filtering_and_navigation_work_by_keyboard(browser, long_run_page):
    browser.visit(long_run_page)
    browser.press(Keys.TAB, "row-13")
    browser.wait(lambda: browser.texts("#count") == ["Showing 11 of 11 matches in 150"])
    browser.press(Keys.TAB * 6)
    assert browser.focused == "row-135"
    browser.press(Keys.ENTER)
    browser.wait(lambda: browser.focused.startswith("row-135 pass"))
    browser.press(Keys.TAB, Keys.ENTER)
    assert browser.focused == "We are sorry. sorry"
    browser.press(Keys.TAB, Keys.ENTER)
    assert browser.focused.startswith("fully fulfilled sorry Apologises.")
    browser.one("#steps button:last-child").send_keys(Keys.ENTER)
    browser.wait(lambda: browser.texts("article h2") == ["row-138"])
    browser.one("#back").send_keys(Keys.ENTER)
    assert browser.focused == "row-138"


def test_printed_page_has_every_visible_row_and_its_document(browser, long_run_page):
    browser.visit(long_run_page, scheme="dark")
    browser.one("input").send_keys("row-14")
    browser.wait(lambda: len(browser.texts(ROW_LINKS)) == 11)
    browser.emulate("", "dark")
    pages = pypdfium2.PdfDocument(base64.b64decode(browser.print_page()))
    first, *rest = ("".join(page.get_textpage().get_text_bounded().split()) for page in pages)
    assert "Showing11of11matchesin150" in first and "Find" not in first
    assert [re.match(r"row-\d+", text)[0] for text in rest] == browser.texts(ROW_LINKS)
    assert "Order141camelate." in rest[0]
    assert pages[0].render(grayscale=True).to_numpy().mean() > 230


def test_printed_filtered_page_has_all_matches_and_no_other_document(browser, tmp_path):
    def get_verdict(request, question):
        return Verdict(error="No reply.") if "Other" in request.passages[0].text else "fully_fulfilled"

    rows = [{"id": f"{name}-{n}", "text": f"{name} text."} for name in ("Chosen", "Other") for n in range(60)]
    browser.visit(write_run_page(tmp_path, CRITERIA, rows, get_verdict))
    assert "Other-0" in browser.texts(".summary")[0]
    browser.one("input").send_keys("Chosen")
    browser.wait(lambda: browser.texts("#count") == ["Showing 25 of 60 matches in 120"])
    browser.emulate("")
    pages = pypdfium2.PdfDocument(base64.b64decode(browser.print_page()))
    text = " ".join(page.get_textpage().get_text_bounded() for page in pages)
    assert Counter(re.findall(r"Chosen-\d+", text)) == {f"Chosen-{n}": 2 for n in range(60)}  # a row and a document
    assert "Other" not in text
    browser.wait(lambda: len(browser.texts(ROW_LINKS)) == 25)


def test_url_fragment_tracks_the_visible_document(browser, long_run_page):
    def wait_until_shown(name, fragment):
        browser.wait(lambda: (browser.texts("article h2"), browser.current_url.partition("#")[2]) == (name, fragment))

    browser.visit(long_run_page, "#d1")
    browser.one("#steps button:last-child").click()
    wait_until_shown(["row-3"], "d4")
    browser.one(ROW_LINKS).click()
    wait_until_shown(["row-0"], "d1")
    browser.back()
    wait_until_shown(["row-3"], "d4")
    browser.one("input").send_keys("row-77")
    wait_until_shown(["row-77"], "d78")
    browser.one("input").send_keys("x")
    wait_until_shown([], "")


def test_verdicts_of_two_models_are_flagged(browser, tmp_path):
    def get_verdict(request, question):
        return Verdict("fully_fulfilled", (1,), model=request.passages[0].text)

    browser.visit(write_run_page(tmp_path, CRITERIA, ["m1", "m2"], get_verdict))
    assert browser.texts(".alert") == ["Verdicts come from different models: m1, m2."]


def test_short_run_is_complete_without_javascript(browser, tmp_path):
    browser.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": True})
    try:
        browser.get(write_sample_page(tmp_path, "run-v1.jsonl").as_uri())
        assert (browser.texts("article h2"), browser.texts("#filters")) == (["a", "b", "c"], [])
    finally:
        browser.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": False})


def test_page_shows_the_source_of_each_finding_and_unscored_lines(browser, tmp_path):
    criteria = [*CRITERIA, {"id": "short", "check": {"words": {"max": 9}}}, {"id": "rude", "text": "Is rude."}]
    rubric = Rubric(criteria=criteria, pass_mark=100, not_scored=("Be yourself.",))
    document = Document("a", "We are sorry.", prompt="Where is it?", answers={"refund": Answer(True, "By phone.")})
    uncertain_verdict = Verdict("not_stated", contenders=("fully_fulfilled",))
    escalation_judge = ScriptedJudge(identity="strong")
    browser.visit(write_run_page(tmp_path, rubric, [document], {"rude": uncertain_verdict}, escalate=escalation_judge))
    notes = browser.texts(".verdicts .note")
    assert notes[:2] == ["Scripted. Decided by scripted.", "Answered by a person: By phone."]
    assert (notes[2].endswith("Decided by code."), notes[3]) == (True, "Scripted. Decided by strong.")
    assert browser.texts("ul.note") == ["Be yourself."]
    assert browser.texts("summary") == ["Text as given", "Prompt"]


def test_document_with_only_checks_is_shown_verbatim(browser, tmp_path):
    browser.visit(
        write_run_page(tmp_path, "format", [{"text": "# Plan\n\n- Ship it.", "prompt": "Use at most 9 words."}])
    )
    assert browser.texts(".passages > *") == ["# Plan", "- Ship it."]


def test_a_locked_band_shows_its_signals_and_notes(browser, tmp_path):
    rubric = load_rubric(EXAMPLES / "locked/rubric.yaml")
    browser.visit(write_run_page(tmp_path, rubric, EXAMPLES / "locked/fixes.csv"))
    assert browser.texts("h3")[0] == "Grade B locks the score within 70 to 84"
    assert browser.texts(".signals tbody tr")[0] == "tests passing 0.97 2 of 3 points"
    assert browser.texts("article > .note")[0].startswith("Grade A would take 1 more point")


def test_faithfulness_page_highlights_the_context_and_shows_the_output_separately(browser, tmp_path):
    row = {"text": "Returns are free.", "context": "We open at nine. Returns cost nothing."}
    browser.visit(write_run_page(tmp_path, "faithfulness", [row], lambda *_: Verdict("supported", (2,))))
    assert browser.texts("h3") == ["Claims", "Context 1 of 2 passages cited"]
    assert (browser.texts("mark"), browser.texts("details")) == (
        ["Returns cost nothing."],
        ["Output Returns are free."],
    )


def test_heatmap_lists_the_varying_criterion_first(browser, tmp_path):
    browser.visit(write_sample_page(tmp_path, "stability-v1.json"))
    assert browser.texts(".heatmap tr") == [
        "Criterion 1 2 3 4",
        "GATE Offers a refund. refund 100% of the variance 100 100 50 100",
        "Apologises. sorry 100 100 100 100",
        "Outcome P P F P",
    ]
    assert (browser.texts(".outlier"), browser.texts(".alert")) == (["50"], [])
    circles = browser.find_elements("css selector", ".bubbles circle")
    assert [(each.get_attribute("cx"), each.get_attribute("r")) for each in circles] == [
        ("100.0%", "10.4"),
        ("0.0%", "6.0"),
    ]


def test_warning_about_failed_controls_is_at_the_top(browser, tmp_path):
    replies, saved = EXAMPLES / "replies", tmp_path / "study.json"
    with Loopback() as server:
        run_cli(
            "stability", replies / "rubric.yaml", replies / "replies.jsonl", "--runs", 21, "-o", saved, *server.options
        )
    browser.visit(report(saved))
    assert browser.texts("main > :first-child h2") == ["This judge approves anything on 3 of 3 documents."]
    assert browser.texts("#rows .badge") == ["failed"] * 3
    assert browser.texts(".heatmap thead")[1] == "Criterion 21"


def test_a_ladder_shows_each_step(browser, tmp_path):
    browser.visit(write_sample_page(tmp_path, "ladder-v1.json"))
    steps = browser.texts(".ladder tbody tr")
    assert (len(steps), steps[0].startswith("one number 65 26.5 3/4 0 4 ")) == (7, True)
    assert len(browser.texts(".ladder tbody tr:first-child circle")) == 4


def test_comparison_chart_plots_bias_against_standard_deviation(browser, tmp_path):
    browser.visit(write_sample_page(tmp_path, "comparison-v1.json"))
    assert browser.texts(".alert h2") == ["Choose openai-compatible:kind."]
    kind, stern = (dot.rect for dot in browser.find_elements("css selector", ".scatter circle"))
    assert stern["x"] < browser.one(".scatter .mark").rect["x"] < kind["x"] and stern["y"] < kind["y"]
    assert browser.texts(".cards tbody tr")[:2] == ["pass 40 0 0", "fail 0 0 40"]
    assert browser.texts(".dispute .cards > *") == [
        "A openai-compatible:kind: fully fulfilled 1 We are sorry about order 0.",
        "B openai-compatible:stern: partially fulfilled 1 We are sorry about order 0.",
    ]


def test_run_text_is_escaped_in_plain_and_compressed_rows(browser, tmp_path):
    rubric = Rubric(name=UNSAFE_TEXT, criteria=[{"id": '"><b id="injected">', "text": UNSAFE_TEXT}])
    rows = [Document(f"{number} {UNSAFE_TEXT}", UNSAFE_TEXT, context=UNSAFE_TEXT) for number in range(30)]
    page = write_run_page(tmp_path, rubric, rows, lambda *_: Verdict("fully_fulfilled", (1,), UNSAFE_TEXT))
    for number in (0, 29):
        browser.visit(page, f"#d{number + 1}")
        browser.wait(lambda name=f"{number} {DISPLAYED_TEXT}": browser.texts("article h2") == [name])
        assert browser.texts("h1, .verdicts bdi, .verdicts q, .verdicts .note, mark") == [DISPLAYED_TEXT] * 5
        assert (browser.title, browser.find_elements("id", "injected")) == (f"{DISPLAYED_TEXT}: run", [])
        browser.one("article:not(.inactive) .cited a").click()
        assert browser.focused.startswith('fully fulfilled "><b id="injected">')


@pytest.mark.parametrize("name", SAMPLE_NAMES[1:])
def test_study_text_is_escaped(browser, tmp_path, name):
    text = (SAMPLES / name).read_text()
    for original in ("support", "reply.txt", "Apologises.", "loopback", "stern", "We are sorry"):
        text = text.replace(original, json.dumps(UNSAFE_TEXT)[1:-1])
    (tmp_path / name).write_text(text)
    browser.visit(report(tmp_path / name))
    assert (browser.texts("h1"), browser.find_elements("id", "injected")) == ([DISPLAYED_TEXT], [])
    assert not {"\x1b", "\u202e"} & set(browser.page_source)


def test_content_security_policy_blocks_requests(browser, tmp_path):
    browser.visit(write_sample_page(tmp_path, "run-v1.jsonl"))
    with Loopback() as server:
        script = "return fetch(arguments[0], {method: 'POST', mode: 'no-cors', body: '{}'}).then(() => 'sent', String)"
        assert browser.execute_script(script, server.url) == "TypeError: Failed to fetch"
        assert server.requests == []
    assert "Content Security Policy" in browser.get_log("browser")[0]["message"]


@pytest.mark.parametrize("name", SAMPLE_NAMES)
def test_each_format_fits_a_narrow_viewport_loads_no_resource_and_supports_dark_mode(browser, tmp_path, name):
    browser.visit(write_sample_page(tmp_path, name), width=340, scheme="dark")
    assert browser.execute_script("return document.documentElement.scrollWidth") <= 340
    assert browser.execute_script("return performance.getEntriesByType('resource')") == []
    assert browser.one("body").value_of_css_property("background-color") == "rgba(21, 24, 28, 1)"
