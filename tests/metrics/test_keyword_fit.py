"""Keyword coverage locks the grade; the judge only determines the score within the grade's band."""

import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st
from loopback import Loopback
from support import EXAMPLES, ScriptedJudge, run_cli

import steadyscore
from steadyscore import InputError, KeywordList, Verdict
from steadyscore.core.passages import split_passages
from steadyscore.drafting.keywords.coverage import Coverage
from steadyscore.drafting.keywords.keywords import Keyword
from steadyscore.metrics.keyword_fit import CAVEAT, MAX_JUDGED_PASSAGES

FIT_EXAMPLES = EXAMPLES / "fit"
TWENTY_KEYWORDS = KeywordList(keywords=[f"Tool{number}" for number in range(20)])


def draft_keyword_names(advert):
    return [keyword.name for keyword in steadyscore.draft_keywords(advert).keywords]


def is_covered(keyword, text):
    return bool(Coverage([Keyword(name=keyword)]).find_passage_numbers(split_passages(text))[keyword])


def build_cv_text(count):
    return "Built things with " + ", ".join(f"Tool{number}" for number in range(count)) + "."


@pytest.mark.parametrize(
    ("item", "expected"),
    [
        ("Strong C++, C#, .NET and Node.js skills", ["C++", "C#", ".NET", "Node.js"]),
        ("Experience with k8s and Postgres; Kubernetes is a plus", ["Kubernetes", "PostgreSQL"]),
        ("Ruby on Rails in a fast-paced team", ["Ruby on Rails"]),
        ("You have shipped with Zig, NixOS and Temporal", ["Zig", "NixOS", "Temporal"]),
        ("Knowledge of flow cytometry and modern lab automation tools", ["flow cytometry", "lab automation"]),
        ("One of Python, Java or Go", ["Python, Java or Go"]),
        ("At least one of Python, Java and Go", ["Python, Java or Go"]),
        ("Docker, Linux, and AWS or Azure, Terraform", ["Docker", "Linux", "AWS or Azure", "Terraform"]),
        ("SQL and Tableau, Looker or similar", ["SQL", "Tableau or Looker"]),
        ("One of the following:\n  - Python\n  - Java\n- Docker", ["Python or Java", "Docker"]),
        ("Hold a class B or C licence and know Python", ["Python"]),
        ("A valid CDL issued in Ohio", ["CDL"]),
        ("Based in Berlin, with fluent English", ["English"]),
        ("Sehr gute Kenntnisse in Java und Buchhaltung", ["Java", "Buchhaltung"]),
        ("Railsとスクラムの経験", ["Ruby on Rails", "スクラム"]),
        ("熟悉分布式系统和Redis", ["分布式系统", "Redis"]),
        ("Опыт работы с Docker и базами данных", ["Docker", "базами данных"]),
    ],
)
def test_extraction_keeps_skills_and_drops_stop_words(item, expected):
    advert = f"## Requirements\n- {item}\n- A great team player\n\n## Benefits\n- A MacBook and AWS credits"
    assert draft_keyword_names(advert) == expected


@pytest.mark.parametrize(
    "advert",
    [
        "- Python\n- Kafka",
        "# Benefits Analyst\n\nYou will write Python. We sell to banks on AWS. We use Kafka.",
        "Engineer\n\nRequirements: Python and Kafka\n\nBenefits: AWS credits",
        "## About you\n\n### Basics\n\nPython is key.\n\nWe like Kafka.\n\n## Perks\n\n- AWS credits",
    ],
)
def test_keywords_come_from_requirements_and_duties_in_any_layout(advert):
    assert draft_keyword_names(advert) == ["Python", "Kafka"]


def test_alternatives_count_once_and_are_named_together_as_a_gap():
    advert = "## Requirements\n- One of Python, Java or Go\n- Kafka"
    result = steadyscore.fit_keywords(advert, "Ran Kafka consumers in Java.", judge=ScriptedJudge())
    assert (result.grade, [finding.id for finding in result.criteria]) == ("S", ["Python-Java-or-Go", "Kafka"])
    result = steadyscore.fit_keywords(advert, "I bake bread.", judge=ScriptedJudge())
    assert result.case.notes[0] == "Covers 0 of 2 keywords. Gaps: Python, Java or Go; Kafka."


def test_an_advert_with_no_keywords_is_an_error(tmp_path):
    (job := tmp_path / "job.md").write_text("## Requirements\n- Excellent communication skills\n- Strong experience")
    command_result = run_cli("fit", "--keywords", job, FIT_EXAMPLES / "cv-silent.md")
    assert (command_result.status, command_result.out) == (2, "")
    assert "names no skills" in command_result.err


@pytest.mark.parametrize(
    ("keyword", "text"),
    [
        ("C++", "Wrote C/C++17 drivers."),
        ("C", "Wrote C/C++ drivers."),
        ("C#", "Skills: C#.NET"),
        (".NET", "Skills: C#.NET"),
        (".NET", "Built it on ASP.NET Core."),
        (".NET", "Moved to .NET 8."),
        ("Node.js", "Used NodeJS."),
        ("Node.js", "Ran it on Node.js."),
        ("Kubernetes", "Ran K8s clusters."),
        ("Postgres", "Tuned PostgreSQL."),
        ("SQL", "Tuned Postgres."),
        ("SQL", "Skills: MySQL"),
        ("Go", "Rewrote it in Go."),
        ("Go", "skills: python, go, rust"),
        ("Go", "Golang developer"),
        ("Python, Java or Go", "Rewrote it in Go."),
        ("One of Rust or query tuning", "Tuned the slowest queries."),
        ("Python", "Python¹"),
        ("Ruby", "Sam Example\n\nSenior Ruby Developer"),
        ("Ruby", "Ruby developer since 2015."),
        ("Ruby", "Used Ruby."),
        ("Ruby", "Ruby, Python, SQL"),
        ("Ruby", "Ruby is my main language."),
        ("Ruby", "## Skills\n\n- Ruby"),
        ("Ruby", "Technical skills\n\nRuby"),
        ("Ruby", "Wrote tools in Zig, Ruby, Nim."),
        ("Excel", "Excel spreadsheets"),
        ("Outlook", "Microsoft Outlook"),
        ("Excel", "Proficient at Excel"),
        ("Excel", "Built Excel spreadsheets for the board."),
        ("R", "Wrote drivers in C, models in R and a web shop in Ruby."),
        ("C", "C, R"),
        ("AI", "Head of AI Research"),
        ("Python", "**Python**-based tools"),
        ("Python", "Python3.11 and Ｊａｖａ"),
        ("Java", "Python3.11 and Ｊａｖａ"),
        ("CI/CD", "Set up continuous integration."),
        ("query tuning", "Tuned the slowest queries."),
        ("Économétrie", "E\u0301conome\u0301trie"),
        ("機械学習", "機械学習の研究をした。"),
        ("Python", "Pythonで開発した。"),
        ("C#", "業務でC#を使用"),
        ("파이썬", "파이썬을 사용했습니다."),
        ("базами данных", "Проектировал базы данных."),
        ("Python", "No experience with Kafka, but five years of Python."),
        ("Python", "No Go experience, Python since 2015."),
        ("Python", "Never used Go. Python is my main language."),
        ("Python", "Not only Python but also Go."),
        ("Kubernetes", "Moved to Kubernetes with no downtime."),
        ("Kubernetes", "A no-downtime migration to Kubernetes."),
        ("SQL", "Trained staff who had no prior experience, using SQL."),
        ("Kafka", "No experience with Kafka at first.\n\nLater ran Kafka for three years."),
    ],
)
def test_keyword_is_covered(keyword, text):
    assert is_covered(keyword, text)


@pytest.mark.parametrize(
    ("keyword", "text"),
    [
        ("Java", "JavaScript developer"),
        ("C", "C++ and C# and Objective-C"),
        ("C", "Raised a Series C round with John C. Smith."),
        ("C++", "C and C#"),
        ("SQL", "NoSQL stores, but never used MySQL."),
        ("MySQL", "Wrote SQL for PostgreSQL."),
        ("R", "Head of R&D"),
        ("R", "Cashier at Toys R Us, 2015 to 2018."),
        ("R", "Toys R Us, Leeds"),
        ("C", "Driving licence: B, C"),
        ("C", "## Skills\n\n- Driving licence: C\n- Holds C and D1 permits\n- A clean C licence"),
        ("C", "Maths (C), English (B)"),
        ("Ruby", "Ruby Example\n\nCashier"),
        ("Ruby", "Ruby served customers. My name is Ruby. Referee: Ruby Jones"),
        ("Ruby", "## Skills\n\n- Tills\n\n## References\n\nRuby"),
        ("Swift", "Jane Swift"),
        ("Sage", "Cashier, Sage, 2015 to 2018"),
        ("Salesforce", "Receptionist at Salesforce"),
        ("Ada", "# Ada Byrne\n\nCashier"),
        ("Python, Java or Go", "Knows JavaScript."),
        (".NET", "See example.net or write to me@example.net, net of tax."),
        ("Go", "Ready to go the extra mile."),
        ("Go", "Go-to-market lead"),
        ("Excel", "I excel at planning."),
        ("Spring", "Intern, Spring 2019"),
        ("TypeScript", "Holds a TS/SCI clearance."),
        ("Kafka", "No experience with Kafka."),
        ("Kafka", "I have no hands-on experience with Redis, Kafka or Go."),
        ("Kafka", "I have no Kafka experience."),
        ("Kafka", "I haven’t worked with Kafka yet."),
        ("Kafka", "I have never used Kafka."),
        ("Kafka", "I don't have any experience in Kafka."),
        ("Kafka", "Not familiar with Kafka"),
        ("Kafka", "RabbitMQ, not Kafka"),
        ("Kafka", "No Redis or Kafka."),
        ("Kafka", "No experience with: Redis, Kafka"),
        ("Kafka", "Kafka: none"),
        ("Kafka", "Kafka (no experience)"),
        ("Kafka", "Keen to learn Kafka."),
        ("Kafka", "Keine Erfahrung mit Kafka."),
        ("Kafka", "Kafkaの経験はありません。"),
        ("Kafka", "没有Kafka经验。"),
        ("Kafka", "Нет опыта работы с Kafka."),
    ],
)
def test_keyword_is_not_covered(keyword, text):
    assert not is_covered(keyword, text)


@pytest.mark.parametrize(
    ("count", "grade", "max_score"),
    [
        (18, "S", 100),
        (17, "A", 95),
        (15, "A", 95),
        (14, "B", 84),
        (11, "B", 84),
        (10, "C", 69),
        (7, "C", 69),
        (6, "D", 54),
    ],
)
def test_coverage_locks_the_grade(count, grade, max_score):
    result = steadyscore.fit_keywords(TWENTY_KEYWORDS, build_cv_text(count), judge=ScriptedJudge())
    assert (result.grade, result.score, len(result.criteria)) == (grade, max_score, count)


@given(
    st.lists(st.sampled_from(["fully_fulfilled", "unfulfilled", "not_stated", "nonsense"]), min_size=11, max_size=11)
)
def test_verdicts_do_not_change_the_grade(labels):
    judge = ScriptedJudge({f"Tool{number}": label for number, label in enumerate(labels)})
    result = steadyscore.fit_keywords(TWENTY_KEYWORDS, build_cv_text(11), judge=judge, cache=False)
    assert result.grade == "B"
    assert 70 <= result.low <= result.score <= result.high <= 84


def test_a_failed_judge_gives_the_midpoint_and_the_evidence_is_still_shown():
    result = steadyscore.fit_keywords(
        TWENTY_KEYWORDS, build_cv_text(11), judge=ScriptedJudge(default=Verdict(error="down"))
    )
    assert (result.grade, result.score, result.fallback) == ("B", 77, True)
    assert {finding.evidence[0].quote for finding in result.criteria} == {build_cv_text(11)}


def test_zero_coverage_scores_zero_without_a_request():
    judge = ScriptedJudge()
    result = steadyscore.fit_keywords(TWENTY_KEYWORDS, "I bake bread.", judge=judge)
    assert (result.outcome, result.grade, result.score, judge.requests) == ("fail", "D", 0, [])


def test_long_document_is_fully_searched_and_only_matching_passages_are_judged():
    text = "\n\n".join(
        [*(f"Note {number} is about Tool1." for number in range(3 * MAX_JUDGED_PASSAGES)), "Used Tool2."]
    )
    judge = ScriptedJudge()
    result = steadyscore.fit_keywords(TWENTY_KEYWORDS, text, judge=judge)
    assert [finding.id for finding in result.criteria] == ["Tool1", "Tool2"]
    assert len(judge.requests[0].passages) == 6


def test_edited_keyword_file_replaces_the_advert(tmp_path):
    keyword_path, cv = tmp_path / "keywords.yaml", tmp_path / "cv.txt"
    assert run_cli("draft", "--keywords", FIT_EXAMPLES / "job.md", "-o", keyword_path).status == 0
    assert steadyscore.draft_keywords(keyword_path) == steadyscore.draft_keywords(FIT_EXAMPLES / "job.md")
    assert run_cli("draft", "--keywords", FIT_EXAMPLES / "job.md", "-o", keyword_path).status == 2
    keyword_path.write_text("keywords:\n  - C#\n  - {name: Kubernetes, aliases: [kube]}\n  - Kafka\n")
    cv.write_text("Ran C# services on kube. No experience with Kafka.")
    with Loopback({"C#": "fully_fulfilled", "Kubernetes": "not_stated"}) as server:
        command_result = run_cli("fit", "--keywords", keyword_path, cv, *server.options)
    output = " ".join(command_result.out.split())
    assert command_result.status == 0
    assert "score 77, grade B" in output
    assert output.count('"Ran C# services on kube."') == 2
    assert "Covers 2 of 3 keywords. Gaps: Kafka." in output
    assert CAVEAT in output


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("keywords:\n  - Postgres\n  - PostgreSQL\n", r"k\.yaml:3: 'PostgreSQL' repeats 'Postgres'"),
        ("keywords:\n  - Go\n  - '??'\n", r"k\.yaml:3: '\?\?' has no word"),
        ("keywords:\n  - {name: Go, alias: [x]}\n", r"k\.yaml:2: unknown key 'alias': did you mean 'aliases'"),
        ("keywords: []\n", r"k\.yaml:1: 'keywords' is empty"),
        ("criteria: [Is polite.]\n", r"k\.yaml:1: this is not a keyword file"),
    ],
)
def test_keyword_file_error_names_its_line(tmp_path, content, message):
    (path := tmp_path / "k.yaml").write_text(content)
    with pytest.raises(InputError, match=message):
        steadyscore.draft_keywords(path)


def test_merged_work_is_evidence(tmp_path):
    def run_git(*arguments):
        identity = ["-c", "user.name=Ada", "-c", "user.email=ada@example.com", "-c", "commit.gpgsign=false"]
        subprocess.run(["git", "-C", tmp_path, *identity, *arguments], check=True, capture_output=True)

    run_git("init")
    (tmp_path / "consumer.py").write_text("print(1)\n")
    run_git("add", ".")
    run_git("commit", "-m", "Read from Kafka. Retry twice (#7)")
    keyword_list = KeywordList(keywords=["Python", "Kafka", "Rust"])
    result = steadyscore.fit_keywords(keyword_list, tmp_path, author="Ada", judge=ScriptedJudge())
    assert (result.grade, [finding.id for finding in result.criteria]) == ("B", ["Python", "Kafka"])
    assert result.criteria[1].evidence[0].quote == "#7: Read from Kafka. Retry twice (Python: consumer.py)"
    assert "needs --keywords" in run_cli("fit", FIT_EXAMPLES / "job.md", tmp_path, "--author", "Ada").err


def test_the_embedded_judge_scores_work_above_a_list_in_the_same_grade():
    keyword_list = KeywordList(keywords=["Python", "Kafka", "PostgreSQL", "Kubernetes", "Rust"])
    work, names = (
        steadyscore.fit_keywords(keyword_list, EXAMPLES / cv) for cv in ("fit/cv-eligible.md", "keywords/cv-listed.md")
    )
    assert work.grade == names.grade == "A"
    assert names.high < 90 < work.low
