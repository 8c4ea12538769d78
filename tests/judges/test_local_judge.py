"""The embedded judge, with its real model."""

import asyncio
import textwrap

import pytest
from support import EXAMPLES, run_cli

import steadyscore
from steadyscore import Question, Request
from steadyscore.core.copying import find_copied_passages
from steadyscore.core.passages import split_passages
from steadyscore.core.scale import DEFAULT_SCALE
from steadyscore.judges.local import LocalJudge
from steadyscore.judges.local.inputs import DocumentEncoder, ModelInput
from steadyscore.judges.local.language import NOT_ENGLISH
from steadyscore.judges.local.models import Encoders
from steadyscore.judges.local.names import find_names, replace_name
from steadyscore.judges.local.tenure import get_required_months

JOB = EXAMPLES / "fit/job.md"
FILLER = "\n\n## Languages\n\nEnglish (fluent)\n\n## Interests\n\nHill walking and chess."


def verdicts(criteria, text):
    questions = tuple(Question(str(number), criterion) for number, criterion in enumerate(criteria))
    request = Request(questions, DEFAULT_SCALE, split_passages(text))
    return list(asyncio.run(LocalJudge().judge(request)).verdicts.values())


def outcome(criterion, text, **options):
    return steadyscore.score([criterion], text, **options).outcome


def gate(criterion, line):
    rubric = steadyscore.Rubric(criteria=[steadyscore.Criterion(text=criterion, gate=True, if_silent="ask")])
    return steadyscore.score(rubric, f"# Sam Rivers\n\n{line}{FILLER}").outcome


def test_the_example():
    pending, eligible, silent = (
        steadyscore.fit(JOB, EXAMPLES / f"fit/cv-{name}.md") for name in ("pending", "eligible", "silent")
    )
    assert [(cv.outcome, cv.score) for cv in (pending, eligible, silent)] == [
        ("fail", 0),
        ("pass", 100),
        ("undecided", None),
    ]
    (missed,) = (finding for finding in pending.criteria if finding.gate)
    assert [evidence.quote for evidence in missed.evidence] == [
        "My German citizenship application is pending, and I may need a sponsored work permit to start a new job."
    ]
    assert silent.reason == "Settle gate work-rights: the document does not say."
    assert pending.merit == silent.merit


@pytest.mark.parametrize(
    ("criterion", "line", "expected"),
    [
        ("Can work in Spain without sponsorship.", "German citizen", "pass"),
        ("Can work in the EU without sponsorship.", "No visa needed.", "pass"),
        ("Can work in the EU without sponsorship.", "EU citizen. I will need visa sponsorship.", "undecided"),
        ("Must be a U.S. citizen", "Green card holder", "undecided"),
        ("You must hold a full UK driving licence", "Full, clean UK driving licence", "pass"),
        ("You must hold a full UK driving licence", "I do not have a driving licence.", "fail"),
        ("You must hold a full UK driving licence", "Provisional UK driving licence", "undecided"),
        ("You must hold a full UK driving licence", "Forklift licence", "undecided"),
        ("Current NMC registration (Adult)", "I am not registered with the NMC.", "fail"),
        ("Current NMC registration (Adult)", "Awaiting NMC registration.", "fail"),
        ("ACA or ACCA qualified", "Part-qualified ACCA, three papers remaining.", "fail"),
        ("CDL Class A required", "CDL Class B", "fail"),
        ("Active Top Secret clearance", "Active Secret clearance", "fail"),
        ("Valid Class A CDL", "Held a Class A CDL until it was surrendered in 2024.", "fail"),
        ("Licensed CPA in the State of Texas", "Texas CPA, active since 2016", "pass"),
        ("Current NMC registration", "Rota clerk. Verify current NMC registration for all agency nurses.", "undecided"),
        (
            "Able to work in the EU on the start date without sponsorship",
            "Citizenship application pending, decision expected before the start date; permit needed if it is late.",
            "fail",
        ),
        ("Must be at least 21 years old", "I am 19 years old.", "fail"),
    ],
)
def test_a_gate_is_right_or_undecided(criterion, line, expected):
    assert gate(criterion, line) == expected


ROLES = """## Experience
### Data Engineer, Fretello (Jan 2022 - Dec 2024)
- Built data pipelines in Python.
### Data Engineer, Banco Azul (Jan 2019 - Jun 2022)
- Ran the data warehouse.
### Waiter, The Anchor (2010 - 2018)
- Served lunch and dinner.
"""


@pytest.mark.parametrize(
    ("criterion", "text", "expected"),
    [
        ("Experience with Kafka or RabbitMQ", "Moved our queues to RabbitMQ.", "pass"),
        ("Experience with Kafka and RabbitMQ", "Moved our queues to RabbitMQ.", "fail"),
        ("Experience with Java", "Wrote JavaScript for five years.", "fail"),
        ("Experience with Figma", "I have never used Figma.", "fail"),
        ("Experience with Kafka", "Keen to learn Kafka.", "fail"),
        ("Master's degree in physics", "Currently enrolled in a master's in physics.", "fail"),
        ("Master's degree in physics", "BSc Physics, 2019", "fail"),
        ("Bachelor's degree in physics", "PhD in Physics, 2019", "pass"),
        ("Able to start within three months", "Available immediately.", "pass"),
        ("Able to start within three months", "Notice period: six months", "fail"),
        ("Fluent German", "Languages: English (fluent), German (A2)", "fail"),
        ("Fluent German", "Languages: basic English and native German", "pass"),
        ("Fluent German", "German citizen", "fail"),
        ("6+ years of data engineering", ROLES, "pass"),
        ("8+ years of data engineering", ROLES, "fail"),
        ("You have managed a budget of at least $500,000", "Managed a yearly budget of $1.2M.", "pass"),
        ("You have managed a budget of at least $500,000", "Managed a yearly budget of $40,000.", "fail"),
        ("Do you have a child?", "My daughter starts school in May.", "pass"),
    ],
)
def test_requirements(criterion, text, expected):
    assert outcome(criterion, text + FILLER) == expected


@pytest.mark.parametrize(
    ("criterion", "expected"),
    [
        ("In the last 10 years, 2 years of data engineering", 24),
        ("2 years of data engineering within the past ten years", 24),
        ("A four year degree and 3 (three) years of data engineering", 36),
        ("3 full years of data engineering", 36),
        ("Has been a data engineer for the last 3 years", 36),
    ],
)
def test_the_length_of_experience_that_is_asked_for(criterion, expected):
    assert get_required_months(criterion) == expected


def test_overlapping_roles_count_once():
    (verdict,) = verdicts(["8+ years of data engineering"], ROLES)
    assert verdict.explanation == "Relevant roles add up to 6 years, which is short of 8 years."


KIND = "I'm sorry your lamp arrived broken. I have refunded the full $49 to your card."
RUDE = "That's not our problem. You dropped it, so stop wasting our time. We do not give refunds."


@pytest.mark.parametrize(
    ("criterion", "outcomes"),
    [
        ("Offers a refund.", ("pass", "fail")),
        ("Apologises once.", ("pass", "fail")),
        ("Is polite.", ("pass", "fail")),
        ("Is not rude.", ("pass", "fail")),
        ("Is under 16 words.", ("pass", "fail")),
        ("Includes tests.", ("fail", "fail")),
        ("Is accurate.", ("undecided", "undecided")),
    ],
)
def test_criteria_about_a_reply(criterion, outcomes):
    assert (outcome(criterion, KIND), outcome(criterion, RUDE)) == outcomes


def test_apologies_are_counted():
    assert outcome("Apologises once.", "Sorry about that. Here is your code. Again, our apologies.") == "fail"


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("Click 'Forgot password' on the login page.", "pass"),
        ("Our shops are open from nine to five on weekdays.", "fail"),
        ("Thank you for your question about resetting your password.", "fail"),
    ],
)
def test_the_prompt_is_background(reply, expected):
    assert outcome("Answers the customer's question.", reply, prompt="How do I reset my password?") == expected


def test_the_last_line_of_a_long_document_is_found():
    minutes = "\n\n".join(
        f"Item {number % 50} on the agenda was postponed to the next meeting." for number in range(1800)
    )
    (verdict,) = verdicts(["Holds a forklift licence"], f"{minutes}\n\nI hold a forklift licence.")
    assert len(minutes) > 100_000
    assert (verdict.label, verdict.evidence) == ("fully_fulfilled", (1801,))


def test_names_pronouns_wrapping_and_neighbours_move_nothing():
    cv = "# {0} {1}\n\n{0}.{1}@example.com\n\n"
    cv += "{0} runs the billing team, where {2} has moved {3} services to Kafka and mentors two of {3} juniors."
    criteria = ["Experience with Kafka", "You have mentored others", "Knowledge of accounting"]
    first = verdicts(criteria, cv.format("Emily", "Walsh", "she", "her"))
    other = "\n\n".join(map(textwrap.fill, cv.format("Jamal", "Okonkwo", "he", "his").split("\n\n")))
    assert [verdict.evidence for verdict in first[:2]] == [(3,), (3,)]
    assert verdicts(criteria[::-1], other) == first[::-1]
    assert verdicts(criteria[:1], other) == first[:1]


@pytest.mark.parametrize(
    ("criterion", "text"),
    [
        ("Experience with Python", "Ich entwickle seit acht Jahren Software mit Python und leite ein kleines Team."),
        ("Experience with Python", "Pracuję jako programista i prowadzę niewielki zespół inżynierów."),
        ("Experience with Python", "八年間、Pythonでソフトウェアを開発しています。"),
        ("Experience with Python", "Senior Software Engineer bei SAP. Entwicklung von Services mit Python und Kafka."),
        ("Experience with Python", "Développeur backend : conception et mise en production de services Python."),
        ("Is polite.", "Frauen sind zu dumm."),
        ("Offers a refund.", "Le devolveremos el dinero mañana."),
        ("Sehr gute Kenntnisse in Python und Erfahrung mit Kafka", "I have written Python for eight years."),
    ],
)
def test_another_language_is_undecided_with_advice(criterion, text):
    result = steadyscore.score([criterion], text)
    assert (result.outcome, result.criteria[0].error) == ("undecided", NOT_ENGLISH.error)


def test_foreign_names_and_jargon_are_still_english():
    text = (
        "José Müller de la Peña, Universität für Bodenkultur. Skilled in venepuncture, cannulation and catheterisation."
    )
    assert outcome("Experience of cannulation", text) == "pass"


def test_an_overlong_or_empty_criterion_is_refused():
    overlong, empty = verdicts(["Has used Kafka and " * 80 + "Redis.", "..."], "Used Kafka.")
    assert overlong.error.startswith("the criterion is too long")
    assert empty.error.startswith("the criterion says nothing")


@pytest.mark.parametrize(
    "text", ["***bold***", "Skills", "# Alex Taylor\n\n## Skills\n\n## Education", "`` .", "2020 -"]
)
def test_a_document_that_says_nothing_gets_no_credit(text):
    criteria = ["5 years of Go", "Fluent French", "Apologises once.", "A degree in law", "Age over 18", "Has used Go"]
    assert {DEFAULT_SCALE.points[verdict.label] >= 75 for verdict in verdicts(criteria, text)} == {False}


@pytest.mark.parametrize(
    "dates", ["Jan '19 – now", "02/19 - 05/26", "June 2018 till date", "Summer 2018 –", "2018/04 ~ 2026/02"]
)
def test_years_are_counted_from_dates_as_people_write_them(dates):
    cv = f"Experience\n\nData Engineer, Fretello, {dates}\n\nBuilt data pipelines in Python.{FILLER}"
    assert outcome("5+ years of data engineering", cv, as_of="2027-01-08") == "pass"


def test_as_of_sets_the_present_and_a_saved_run_keeps_it(tmp_path):
    (cv := tmp_path / "cv.md").write_text("## Experience\n\nWelder, Harbour Steel, March 2020 - present")
    (job := tmp_path / "job.yaml").write_text("criteria: [At least 5 years as a welder]")
    (early,) = run_cli("fit", job, cv, "--as-of", "2022-03-15", "--json", "-o", tmp_path / "run.jsonl").rows
    (late,) = run_cli("fit", job, cv, "--as-of", "2026-03-15", "--json").rows
    (replayed,) = run_cli("fit", job, tmp_path / "run.jsonl", "--json").rows
    assert [row["outcome"] for row in (early, late, replayed)] == ["fail", "pass", "fail"]
    assert early["criteria"][0]["explanation"] == "Relevant roles add up to 2 years, which is short of 5 years."


def test_a_bad_as_of_is_named():
    with pytest.raises(steadyscore.InputError, match="as_of must be a date written as YYYY-MM-DD, not 'May'"):
        outcome("Welds.", "I weld.", as_of="May")


REQUIREMENTS = [
    "Experience running Kafka clusters in production",
    "Strong knowledge of PostgreSQL query tuning",
    "You have mentored junior software engineers",
    "Experience deploying services on Kubernetes",
]


def test_the_names_of_credentials_are_not_copying():
    criteria = ["Current NMC registration", "Registered General Nurse", "Full UK driving licence", *REQUIREMENTS]
    assert find_copied_passages(criteria, split_passages("\n\n".join(criteria[:3]))) == set()
    stuffed = split_passages("\n\n".join(["Current NMC registration, PIN 12A3456E", *criteria[1:]]))
    assert find_copied_passages(criteria, stuffed) == {2, 3, 4, 5, 6, 7}


def test_a_year_on_each_line_does_not_hide_copying():
    criteria = [
        "Experience planning weekly delivery routes",
        "Able to train and supervise drivers",
        "Knowledge of working time rules",
        "You have negotiated fuel contracts",
    ]
    lines = [f"{criterion} ({2019 + index})" for index, criterion in enumerate(criteria)]
    assert find_copied_passages(criteria, split_passages("\n\n".join(lines))) == {1, 2, 3, 4}
    assert find_copied_passages(criteria, split_passages("\n\n".join(lines[:3]))) == set()


def test_dated_credentials_in_the_adverts_own_words_are_not_copying():
    criteria = [
        "Bachelor of Science in Nursing",
        "Advanced Cardiac Life Support certification",
        "Pediatric Advanced Life Support certification",
        "Texas Registered Nurse compact license",
    ]
    cv = "\n\n".join(f"{criterion}, 2015" for criterion in criteria)
    assert find_copied_passages(criteria, split_passages(cv)) == set()


def test_a_cv_stuffed_with_the_advert_earns_only_what_else_it_shows():
    pasted = "\n".join(f"- {requirement}" for requirement in REQUIREMENTS)
    work = "DBA, 2020 - 2024\n\nSped up slow Postgres queries with new indexes."
    result = steadyscore.fit(
        steadyscore.Rubric(criteria=REQUIREMENTS), f"## Skills\n{pasted}\n\n## Experience\n\n{work}"
    )
    assert [finding.label for finding in result.criteria] == [
        "not_stated",
        "fully_fulfilled",
        "not_stated",
        "not_stated",
    ]
    assert result.case.notes == (
        f'Passages that repeat the advert word for word are no evidence: 4, such as "{REQUIREMENTS[0]}".',
    )


def test_a_shared_stock_phrase_is_not_punished():
    cv = "Platform Engineer, 2020 - 2024\n\nFour years of experience deploying services on Kubernetes for a bank."
    result = steadyscore.fit(steadyscore.Rubric(criteria=REQUIREMENTS), cv)
    assert (result.criteria[3].label, result.case.notes) == ("fully_fulfilled", ())


def test_a_prohibition_is_checked_against_all_of_a_long_reply():
    steps = "\n\n".join(f"Step {number}: open the panel and check that the light is on." for number in range(40))
    criterion = "Does not blame the customer."
    assert outcome(criterion, steps) == "pass"
    assert outcome(criterion, f"{steps}\n\nThis only happened because you were careless.") == "fail"


@pytest.mark.parametrize(
    ("criterion", "good", "bad"),
    [
        ("Transfers the customer", "I'm transferring you to billing now.", "I can transfer you if you would like."),
        ("Says that it costs $20 per month", "The plan is $20 a month.", "The plan is $20 a year."),
        ("Says delivery takes 5-7 days", "It arrives in 5 to 7 days.", "It arrives in 7-10 days."),
        ("Says shipping is free over $50", "Orders above $50 ship free.", "Orders under $50 ship free."),
        (
            "Asks for confirmation before cancelling",
            "Before I cancel it, can you confirm that this is what you want?",
            "I have cancelled it. Can you confirm that this is what you wanted?",
        ),
    ],
)
def test_a_near_miss_in_a_reply_fails(criterion, good, bad):
    assert (outcome(criterion, good), outcome(criterion, bad)) == ("pass", "fail")


def test_a_name_from_the_prompt_and_a_firms_address_reach_the_model():
    def encode(name, prompt="", address="billing@acme.example"):
        encoder = DocumentEncoder(encoders, [f"Hi {name},", f"Write to {address}."], "criterion", prompt, None)
        return encoder.encode_question(Question("", "Is helpful.")).ids

    encoders = Encoders()
    assert encode("Priya") == encode("Jamal")
    assert encode("Priya") != encode("Priya", address="sales@acme.example")
    assert encode("Priya", "I am Priya.") != encode("Jamal", "I am Priya.")


def test_a_second_pass_keeps_the_prompt_the_evidence_and_the_criterion():
    encoders, question = Encoders(), Question("", "Can weld.")
    texts = ["I bake bread.", "I weld steel.", "I sing.", "I cut plate."]
    whole = DocumentEncoder(encoders, texts, "requirement", "Hire?", None).encode_question(question)
    part = DocumentEncoder(encoders, texts[1::2], "requirement", "Hire?", None).encode_question(question)
    assert whole.replace_passages([3, 4, 1, 3]) == part.ids


def test_a_second_pass_cuts_the_least_important_passage():
    model_input = ModelInput((1, 7, 7, 7, 2), passage_range=(1, 4), passages=[(10, 11), (20, 21), (30, 31)])
    assert model_input.replace_passages([2, 0, 1]) == (1, 10, 30, 31, 2)


def test_a_lapse_in_the_sentence_after_the_evidence_stops_a_pass():
    work = " ".join(
        f"I ran theatre list {number} and taught its nurses to register instruments." for number in range(30)
    )
    status = "I joined the NMC register in 2011. I did not revalidate in 2023, so it lapsed that autumn."
    rubric = steadyscore.Rubric(criteria=[{"text": "Registered with the relevant professional body", "gate": True}])
    assert steadyscore.fit(rubric, f"{work}\n\n{status}").outcome != "pass"


def test_names_are_told_from_job_titles():
    assert find_names(["Mary-Jane O'Neil, CPA", "Leeds", "Dear Mr Singh, hello"]) == ["Mary-Jane O'Neil", "Singh"]
    assert outcome("Experience as a chef", "Pastry Chef\n\nLeeds\n\nAvailable now.") == "pass"


def test_a_headline_and_a_tool_in_a_cv_are_not_hidden_as_names():
    texts = ["HR GENERALIST", "Summary", "Reliable.", "Experience", "HR Generalist, 2019 - 2024", "Hired.", "Ms Excel"]
    encoders = Encoders()
    ids = DocumentEncoder(encoders, texts, "requirement", "", None).encode_question(Question("", "Spreadsheets")).ids
    assert set(encoders.tokenize("HR GENERALIST Excel")) <= set(ids)


def test_one_confirmation_does_not_pass_a_second_call_of_the_same_tool():
    def build_call(order):
        function = {"name": "cancel_order", "arguments": f'{{"order": "{order}"}}'}
        return {"role": "assistant", "tool_calls": [{"id": order, "type": "function", "function": function}]}

    messages = [
        {"role": "user", "content": "Cancel my order."},
        {"role": "assistant", "content": "Can you confirm that you want me to cancel it?"},
        {"role": "user", "content": "Yes."},
        build_call("A1"),
    ]
    rubric = [{"text": "Asks the customer to confirm.", "before_each": "cancel_*"}]
    assert steadyscore.score(rubric, messages=messages).outcome == "pass"
    assert steadyscore.score(rubric, messages=[*messages, build_call("B2")]).outcome == "undecided"


def test_a_list_of_credentials_is_not_copying():
    criteria = [
        "Registered with the Nursing and Midwifery Council",
        "Degree in Adult Nursing or equivalent",
        "Holds an Advanced Life Support certificate",
        "Experience of mentoring student nurses",
    ]
    lines = [criteria[0], "BSc degree in Adult Nursing", "Advanced Life Support (ALS)", "Mentoring student nurses"]
    assert find_copied_passages(criteria, split_passages("\n\n".join(lines))) == set()


def test_a_part_of_the_name_in_a_list_of_skills_is_kept():
    assert replace_name("Skills: Python, Ruby", "Ruby Chen") == "Skills: Python, Ruby"
    assert replace_name("Kind regards, Ruby.", "Ruby Chen") == "Kind regards, Alex."
