"""`review`: its HTTP interface, and its page in a real browser."""

import json
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from browser import Browser
from selectolax.lexbor import LexborHTMLParser
from selenium.webdriver import Keys
from selenium.webdriver.support.select import Select
from support import ScriptedJudge, run_cli

from steadyscore import InputError, Verdict, load_run, review, score_many
from steadyscore.reports.review.results import apply_answers
from steadyscore.storage.answers import load_answers

RUN, ANSWERS = Path("run.jsonl"), Path("answers.yaml")
SAMPLES = Path(__file__).parents[1] / "samples"
RUBRIC = {
    "pass_mark": 50,
    "criteria": [
        {"id": "refund", "text": "Offers a refund."},
        {"id": "permit", "text": "Has a permit.", "gate": True, "if_silent": "ask"},
        {"id": "licence", "text": "Has a licence.", "gate": True, "if_silent": "ask"},
    ],
}
UNSAFE_TEXT = '</script><b id="injected">{{ 7 * 7 }}</b> \'&amp;'
ROWS = [
    {"id": "passes", "text": "A permit and a licence."},
    {"id": "two-questions", "text": "A refund."},
    {"id": "one-question", "text": f"A refund and a licence. {UNSAFE_TEXT}"},
]


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def judge_by_keyword(request, question):
    evidence = tuple(passage.number for passage in request.passages if question.id in passage.text)
    return Verdict("fully_fulfilled" if evidence else "not_stated", evidence)


def score_rows(rows=ROWS, rubric=RUBRIC, script=judge_by_keyword, **options):
    return list(score_many(rubric, rows, judge=ScriptedJudge(script), cache=False, **{"out": RUN} | options))


def read_answers():
    """Return the label, note and blindness of each answer."""
    loaded = load_answers(ANSWERS, [result.id for result in load_run(RUN)], None)
    return {
        (name, criterion_id): (answer.label, answer.note, answer.blind)
        for name, answers in loaded.items()
        for criterion_id, answer in answers.items()
    }


class Client:
    """Sends the requests of one tab."""

    def __init__(self, url):
        self.url = urlsplit(url)

    def send_request(self, method, path, body=None, query=None, **headers):
        headers = {"Origin": f"http://{self.url.netloc}"} | headers
        connection = HTTPConnection(self.url.netloc, timeout=30)
        target = f"{path}?{self.url.query if query is None else query}"
        connection.request(method, target, body, {name: value for name, value in headers.items() if value})
        with connection.getresponse() as response:
            return response.status, response.read().decode()

    def fetch_view(self, **request):
        self.status, self.body = self.send_request("POST", "/view", json.dumps(request))
        self.reply = json.loads(self.body)
        regions = self.reply["regions"]
        self.page = LexborHTMLParser(
            "".join(
                f"<table>{html}</table>" if name == "queue" else f"<div id={name}>{html}</div>"
                for name, html in regions.items()
            )
        )
        return self

    def send_answer(self, criterion_id, label, note=""):
        answer = {"criterion": criterion_id, "label": label, "note": note, "revision": self.revisions[criterion_id]}
        return self.fetch_view(index=self.reply["index"], answer=answer)

    def get_texts(self, selector):
        return [" ".join(node.text().split()) for node in self.page.css(selector)]

    @property
    def revisions(self):
        groups = (node.attributes for node in self.page.css(".answer"))
        return {json.loads(group["data-criterion"]): group["data-revision"] for group in groups}


def test_undecided_rows_come_first_and_an_answer_changes_the_ranking():
    score_rows()
    with review(RUN, answers=ANSWERS) as server:
        tab = Client(server.url).fetch_view()
        assert tab.get_texts("tbody th a") == ["one-question", "two-questions", "passes"]
        assert tab.get_texts("#selection") == ["undecided score 0 to 100, rank 2 of 3"]
        assert not ANSWERS.exists()
        tab.send_answer("permit", True, "Seen.")
        assert tab.get_texts("#selection, #progress") == ["2 pass 1 undecided 0 fail", "pass score 100, rank 1 of 3"]
        assert tab.fetch_view(ranked=True).get_texts("tbody th a") == ["one-question", "passes", "two-questions"]
    with review(RUN, answers=ANSWERS) as server:
        tab = Client(server.url).fetch_view(find="ONE-")
        assert tab.get_texts('#selection, [aria-pressed="true"]') == ["pass score 100, rank 1 of 3", "y Yes"]


def judge_conversation(request, question):
    if request.kind == "condition":
        return "not_stated"
    return "supported" if request.kind == "claim" else "fully_fulfilled"


def test_answers_give_the_results_of_scoring_again_with_includes_conversations_and_row_criteria():
    criteria = [{"id": "swap", "text": "Offers a swap.", "when": "It is broken."}, {"id": "kind", "text": "Is kind."}]
    rubric = {"include": ["checklist", "faithfulness"], "criteria": criteria}
    messages = [{"role": "user", "content": "When?"}, {"role": "assistant", "content": "<think>Hm.</think>In May."}]
    rows = [
        {"id": "007", "messages": messages, "context": "It ships in May.", "criteria": ["Names a month."]},
        {"id": "text", "text": "In June.", "prompt": "When?", "context": "June.", "criteria": ["Is short."]},
    ]
    score_rows(rows, rubric, judge_conversation)
    with review(RUN, answers=ANSWERS) as server:
        for index in range(2):
            tab = Client(server.url).fetch_view(index=index)
            assert [name.partition("/")[0] for name in tab.revisions] == ["swap", "kind", "checklist", "faithfulness"]
            for criterion_id in tab.revisions:
                tab.send_answer(criterion_id, criterion_id == "kind")
        assert tab.get_texts("#selection") == ["fail score 50, rank 2 of 2"]
    expected = score_rows(rows, rubric, judge_conversation, answers=ANSWERS, out=None)
    assert {finding.decided_by for result in expected for _, finding in result.iter_findings()} == {"person"}
    answers = load_answers(ANSWERS, ["007", "text"], None)
    rescored = [apply_answers(result, answers[result.id]) for result in load_run(RUN)]
    assert [result.as_data() for result in rescored] == [result.as_data() for result in expected]


@pytest.mark.parametrize("blind", [False, True])
@pytest.mark.parametrize("metric", ["bias", "faithfulness", "fit", "locked"])
def test_a_stored_run_can_be_answered(metric, blind):
    path = SAMPLES / f"run-{metric}-v1.jsonl"
    with review(path, answers=ANSWERS, blind=blind) as server:
        tab = Client(server.url).fetch_view()
        criterion_id, [document_id] = next(iter(tab.revisions)), tab.get_texts("h2")
        assert tab.send_answer(criterion_id, "not_stated").get_texts('[aria-pressed="true"]')[0].endswith("not stated")
    assert load_answers(ANSWERS, [document_id], None)[document_id][criterion_id].blind == blind


def test_an_answer_for_another_text_is_not_used_and_undo_restores_it():
    score_rows()
    ANSWERS.write_text(original := "one-question:\n  permit: {answer: yes, hash: v1-000000000000}\n")
    with review(RUN, answers=ANSWERS) as server:
        tab = Client(server.url).fetch_view()
        assert tab.get_texts('#selection, [aria-pressed="true"]') == ["undecided score 0 to 100, rank 2 of 3"]
        assert "was written for another text" in tab.body
        assert tab.send_answer("permit", False).get_texts("#selection") == ["fail score 0, rank 3 of 3"]
        tab.fetch_view(undo=tab.reply["edit"])
    assert ANSWERS.read_text() == original


def test_a_tab_neither_overwrites_nor_undoes_the_answer_of_another():
    score_rows()
    with review(RUN, answers=ANSWERS) as server:
        first, second = (Client(server.url).fetch_view() for _ in range(2))
        edit_id = first.send_answer("permit", True).reply["edit"]
        assert second.send_answer("permit", False).status == 409
        assert second.get_texts('[aria-pressed="true"]') == ["y Yes"]
        assert second.send_answer("permit", False).status == 200
        assert first.fetch_view(undo=edit_id).status == 409
    assert read_answers() == {("one-question", "permit"): (False, "", False)}


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_two_processes_lose_no_answer():
    score_rows([{"id": f"row-{index}", "text": "A refund."} for index in range(12)])

    def answer_rows(url, criterion_id):
        tab = Client(url)
        return {tab.fetch_view(index=index).send_answer(criterion_id, True).status for index in range(12)}

    command = [sys.executable, "-m", "steadyscore", "review", RUN, "--answers", ANSWERS]
    with review(RUN, answers=ANSWERS) as server, subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        try:
            urls = [server.url, process.stdout.readline().decode().strip()]
            with ThreadPoolExecutor() as pool:
                assert list(pool.map(answer_rows, urls, ["permit", "licence"])) == [{200}, {200}]
            assert Client(server.url).fetch_view().get_texts("#progress") == ["12 pass 0 undecided 0 fail"]
        finally:
            process.send_signal(signal.SIGINT)
    assert (process.returncode, len(read_answers())) == (0, 24)


def test_a_file_that_becomes_invalid_is_reported_and_not_overwritten():
    score_rows()
    with review(RUN, answers=ANSWERS) as server:
        tab = Client(server.url).fetch_view()
        assert (
            tab.send_answer("permit", "perhaps").reply["error"] == "'perhaps' is not a label of the criterion 'permit'."
        )
        ANSWERS.write_text("passes: {permit: [")
        assert tab.send_answer("permit", True).reply["error"].startswith("answers.yaml:1: not valid YAML")
        assert ANSWERS.read_text() == "passes: {permit: ["
        ANSWERS.write_text("passes: {permit: no}")
        assert tab.send_answer("permit", True).get_texts("#progress") == ["1 pass 1 undecided 1 fail"]


def test_blind_responses_depend_on_the_seed_and_on_no_verdict_or_correction():
    rows = [{"id": f"row-{index}", "text": "A refund. A permit. A licence."} for index in range(8)]

    def fetch_sample(seed=1, sample=3):
        with review(RUN, answers=ANSWERS, blind=True, sample=sample, seed=seed) as server:
            tab = Client(server.url)
            bodies = [tab.send_request("GET", "/"), *(tab.fetch_view(index=index).body for index in range(3))]
            return tab.get_texts("tbody th a"), bodies

    score_rows(rows)
    names, bodies = fetch_sample()
    assert names == ["row-3", "row-6", "row-1"]
    score_rows(rows, script=lambda *_: Verdict("unfulfilled", (2,), "Refuted."))
    ANSWERS.write_text("row-3: {permit: {answer: yes, note: The judge is wrong.}}")
    assert fetch_sample() == (names, bodies)
    assert fetch_sample(sample=5)[0][:3] == names != fetch_sample(seed=2)[0]


def test_a_blind_label_stays_blind_until_it_is_changed_with_the_verdicts_visible():
    score_rows(ROWS[:1])
    with review(RUN, answers=ANSWERS, blind=True) as server:
        Client(server.url).fetch_view().send_answer("permit", True).send_answer("licence", True)
    with review(RUN, answers=ANSWERS) as server:
        Client(server.url).fetch_view().send_answer("permit", True, "Sure.").send_answer("licence", False)
    assert read_answers() == {("passes", "permit"): (True, "Sure.", True), ("passes", "licence"): (False, "", False)}


def test_requests_need_the_token_the_host_and_the_origin():
    score_rows()
    with review(RUN, answers=ANSWERS) as server:
        tab = Client(server.url)
        assert tab.url.hostname == "127.0.0.1"
        assert tab.send_request("GET", "/", Origin=None)[0] == 200
        for method, path in (("GET", "/"), ("POST", "/view")):
            for change in (
                {"query": ""},
                {"query": "token=%C3%A9"},
                {"Origin": "null"},
                {"Origin": "http://localhost"},
            ):
                assert tab.send_request(method, path, "{}", **change)[0] == 403
            assert tab.send_request(method, path, "{}", Host="other.test", Origin="http://other.test")[0] == 403
        assert tab.send_request("POST", "/view", "{}", Origin=None)[0] == 403
        assert {tab.send_request("GET", path)[0] for path in ("/run.jsonl", "/../run.jsonl", "/review.js")} == {404}
        assert {tab.send_request("POST", "/view", body)[0] for body in ("{", '{"index": 3}', '{"x": 1}')} == {400}


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        (["--answers", RUN], "run.jsonl is the saved run"),
        (["--answers", "missing/answers.yaml"], "there is no directory missing"),
        (["--answers", ANSWERS, "--seed", 1], "--seed needs --blind."),
        (["--answers", ANSWERS, "--blind", "--sample", 0], "--sample must be at least 1"),
        (["--answers", ANSWERS, "--port", 70_000], "Cannot listen on port 70000"),
    ],
)
def test_invalid_options_are_refused(flags, expected):
    score_rows()
    output = run_cli("review", RUN, *flags)
    assert (output.status, expected in output.err) == (2, True)


def test_a_blind_review_needs_a_judged_criterion():
    score_rows(rubric={"criteria": [{"check": {"words": {"max": 3}}}]})
    with pytest.raises(InputError, match="has no verdict to review"):
        review(RUN, answers=ANSWERS, blind=True)


@pytest.fixture(scope="module")
def browser():
    with Browser() as chromium:
        yield chromium


def wait_until_idle(browser):
    browser.wait(lambda: browser.one("#articles").get_attribute("aria-busy") == "false")


def open_page(browser, url, width):
    size = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
    browser.get(url)
    wait_until_idle(browser)


def press_keys(browser, *keys):
    for key in keys:
        browser.press(key)
        wait_until_idle(browser)


def click_element(browser, selector):
    browser.one(selector).click()
    wait_until_idle(browser)


def test_the_page_works_by_keyboard_alone(browser):
    score_rows()
    with review(RUN, answers=ANSWERS) as server:
        open_page(browser, server.url, 1200)
        assert UNSAFE_TEXT in browser.one(".passages").text
        press_keys(browser, "y", "e", UNSAFE_TEXT + Keys.ENTER)
        assert browser.texts("#selection") == ["pass score 100, rank 1 of 3"]
        assert f"Answered by a person: {UNSAFE_TEXT}" in browser.focused
        assert not browser.find_elements("id", "injected")
        press_keys(browser, "lyn")  # an answer moves the selection to the next open question
        assert browser.texts("#selection") == ["fail score 0, rank 3 of 3"]
        browser.refresh()
        wait_until_idle(browser)
        press_keys(browser, "u", "kk4", "/", "passes" + Keys.ENTER, "jn", "x")
        assert browser.texts("h2, #progress") == ["2 pass 1 undecided 0 fail", "passes"]
    assert read_answers() == {
        ("one-question", "permit"): (True, UNSAFE_TEXT, False),
        ("two-questions", "licence"): (True, "", False),
        ("two-questions", "refund"): ("partially_fulfilled", "", False),
    }
    assert browser.get_log("browser") == []


def test_the_page_works_by_clicks_at_phone_width(browser):
    score_rows()
    with review(RUN, answers=ANSWERS) as server:
        open_page(browser, server.url, 360)
        assert browser.execute_script("return document.documentElement.scrollWidth") <= 360
        browser.one(".current input").send_keys("Expired.")
        click_element(browser, '.current [value="false"]')
        assert read_answers() == {("one-question", "permit"): (False, "Expired.", False)}
        Select(browser.one("select")).select_by_value("ranked")
        wait_until_idle(browser)
        assert browser.texts("#queue a") == ["passes", "two-questions", "one-question"]
        click_element(browser, "#queue a")
        assert browser.texts("h2") == ["passes"]
        click_element(browser, "#undo")
        assert (browser.texts("h2"), read_answers()) == (["one-question"], {})
    assert browser.get_log("browser") == []
    click_element(browser, '.current [value="true"]')
    assert browser.texts("#error")[0].startswith("Not saved: the server does not respond.")
    browser.get_log("browser")


def test_a_blind_page_advances_through_the_criteria_and_resumes(browser):
    score_rows(ROWS[:2])
    with review(RUN, answers=ANSWERS, blind=True) as server:
        open_page(browser, server.url, 1200)
        press_keys(browser, "nyy")
        assert browser.texts("#progress, h2") == ["1 of 2 rows labelled", "passes"]
    with review(RUN, answers=ANSWERS, blind=True) as server:
        open_page(browser, server.url, 1200)
        assert browser.texts("#selection, h2") == ["Row 2 of 2", "two-questions"]
    assert list(read_answers().values()) == [("unfulfilled", "", True), (True, "", True), (True, "", True)]
    assert browser.get_log("browser") == []
