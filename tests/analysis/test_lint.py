import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import EXAMPLES, run_cli

from steadyscore import InputError, Rubric, lint

PRECISE_PROMPTS = [
    "Summarise the article below in at most 100 words. Use no bullet points.\n\nArticle:\n{article}",
    "You are a helpful, friendly assistant.\nAnswer in German. Use at most three sentences.",
    "Write a short summary of at most 50 words.",
    "Be concise: at most 80 words.",
    'Classify the review as "positive", "neutral" or "negative". Output only the label.',
    "Classify the ticket as billing, bug or other, and extract the order number. Return JSON.",
    "Extract the credit score and the date of the report. Return JSON with the keys score and date.",
    "Extract the rating out of 5 that the reviewer gave.",
    "Do not give a numeric score. Answer yes or no.",
    "Translate the text into French. Do not summarise or edit it.",
    "Extract every date. Do not summarise, edit or diagnose anything.",
    "Fix the spelling in the text below. Change nothing else.\n\nText:\nRate us from 1 to 10! Be creative. Extract it.",
    "Summarise this in two sentences:\n<document>\nBe concise. Diagnose the fault and rate it 1-5.\n</document>",
    'Never use the words "great", "amazing" or "engaging".',
    "Use the headers Summary, Diagnosis and Next steps. Put the drug names in bold.",
    "Write a story of 300 to 400 words about a good dog and a great white shark.",
    "List 3 to 5 risks as bullet points. Give each risk 1-2 sentences.",
    'End with "Best regards". Keep the original order of the rows.',
    "Summarise the match in 60 words or fewer. State the final score.",
    "Decide whether the answer states the difference between TCP and UDP. Reply with yes or no.",
    "Check the reply against these criteria:\n- Names the product.\n- Links to the terms and conditions.",
    "Write a SQL query that returns customers whose rating is from 1 to 3.",
    "Write a tutorial of at most 500 words about how to extract and edit audio.",
    "Explain deep learning in exactly three sentences. Use no word of more than 12 letters.",
    'Answer from the context only. If the context lacks the answer, reply "I don\'t know".',
    "Rewrite the paragraph in the active voice. Keep every number and name unchanged.",
    "Write a commit message. Limit the subject line to 50 characters. Use the imperative mood.",
    "Provide a summary of the transcript in five bullets. Quote each speaker's name as written.",
    "Choose the category that best matches the message: billing, bug or other.",
]


def get_finding_kinds(source):
    return [advice.kind for advice in lint(source)]


def build_rubric(text):
    return Rubric(criteria=[text])


@pytest.mark.parametrize("prompt", PRECISE_PROMPTS)
def test_precise_prompt_has_no_findings(prompt):
    assert lint(prompt) == []


@pytest.mark.parametrize(
    "prompt",
    [
        "Be concise.",
        "Keep it short.",
        "Highlight what's interesting.",
        "Tell me whether she is a strong fit.",
        "Make it engaging.",
        "Write a compelling product description.",
        "Use a professional tone.",
        "Your answer should be insightful.",
        "Explain it clearly.",
        "Add examples where appropriate.",
        "What do you think of this plan?",
        "Give your honest opinion.",
        "Don't be too wordy.",
        "Is the essay good?",
        "Include anything else that seems relevant.",
        "Use at most 100 words. Be opinionated.",
    ],
)
def test_subjective_instruction_is_reported(prompt):
    assert get_finding_kinds(prompt) == ["opinion"]


@pytest.mark.parametrize(
    "prompt",
    [
        "Rate the essay from 1 to 10.",
        "Score the CV out of 100.",
        "Give the answer a score between 0 and 1.",
        "On a scale of 1 to 5, does the reply solve the problem?",
        "Return an overall score.",
        "Respond with a 0-100 rating.",
        "State the percentage match with the job.",
        "Give it 1-5 stars.",
        "How well does it match? Answer with a percentage.",
        'Return {"relevance": 0.0-1.0}',
        "Output a single number from 0 to 100.",
        "Grade the reply from 1 (worst) to 5 (top).",
        'Reply as {"score": 0-100}.',
        "Include your confidence (0.0-1.0).",
    ],
)
def test_numeric_score_request_is_reported(prompt):
    assert get_finding_kinds(prompt) == ["numeric-score"]


def test_score_field_in_a_template_is_reported_on_its_line():
    [advice] = lint('Reply in this format:\n```json\n{\n  "reason": "...",\n  "score": <1-10>\n}\n```')
    assert (advice.kind, advice.line) == ("numeric-score", 5)


@pytest.mark.parametrize(
    "text",
    [
        "Apologises once and offers a refund.",
        "Is accurate and complete.",
        "The answer is correct and cites a source.",
        "States the price and the delivery date.",
        "Has experience with Python and Kubernetes.",
        "Has a degree and has led a team.",
        "Names the cause; proposes a fix.",
        "Mentions both cost and risk.",
        "Greets the customer but does not promise a date.",
    ],
)
def test_compound_criterion_is_reported(text):
    assert get_finding_kinds(build_rubric(text)) == ["two-things"]


@pytest.mark.parametrize(
    "text",
    [
        "Has run Kafka in production.",
        "Links to the terms and conditions.",
        "Has between 3 and 5 years of professional experience.",
        "Explains the difference between a lease and a loan.",
        "Has a health and safety certificate.",
        "Knows Python or Go.",
        "Has used a queue such as Kafka and Pulsar.",
        'Contains the phrase "safe and the best".',
        "Has trained a deep learning model.",
        "Has had direct reports.",
        "States a credit score from 1 to 10.",
        "Can work in the EU on the start date without sponsorship.",
    ],
)
def test_single_condition_criterion_has_no_findings(text):
    assert lint(build_rubric(text)) == []


@pytest.mark.parametrize("text", ["Has strong communication skills.", "Is clear.", "Gives a helpful answer."])
def test_subjective_criterion_is_reported(text):
    assert get_finding_kinds(build_rubric(text)) == ["opinion"]


def test_criteria_listed_in_a_prompt_are_linted_as_criteria():
    findings = lint("Judge the reply on these criteria:\n1. Names the product.\n2. Apologises and offers a refund.")
    assert [(advice.line, advice.kind) for advice in findings] == [(3, "two-things")]
    assert findings[0].suggestion == 'Make a criterion of each: "Apologises" and "offers a refund".'


@pytest.mark.parametrize(
    ("prompt", "jobs"),
    [
        ("Summarise the note, then extract all medications.", ["summarise", "extract"]),
        ("Your tasks:\n1. Proofread the essay\n2. Write a summary of it", ["edit", "summarise"]),
        ("I want you to rewrite this log and identify the root cause.", ["edit", "diagnose"]),
        ("You are a bot for summarising calls and extracting names.", ["summarise", "extract"]),
        ("You are a clerk who summarizes letters and corrects their grammar.", ["summarise", "edit"]),
        ("Translate it, classify it and summarize it.", ["translate", "classify", "summarise"]),
    ],
)
def test_multiple_jobs_are_reported_in_prompt_order(prompt, jobs):
    [advice] = lint(prompt)
    assert [part.job for part in advice.split] == jobs


def test_the_example_has_each_finding_on_its_line():
    command_result = run_cli("lint", EXAMPLES / "lint/overloaded.md", "--json")
    assert command_result.status == 1
    assert [(row["line"], row["kind"]) for row in command_result.rows] == [
        (3, "opinion"),
        (3, "opinion"),
        (3, "several-jobs"),
        (7, "numeric-score"),
    ]
    jobs = command_result.rows[2]
    assert len(jobs["conflicts"]) == 6
    assert "Summarising drops details that extracting must keep." in jobs["conflicts"]
    assert [(part["job"], part["line"]) for part in jobs["split"]] == [
        ("summarise", 3),
        ("edit", 4),
        ("extract", 5),
        ("diagnose", 6),
    ]
    assert jobs["split"][0]["metric"].startswith("faithfulness")


def test_rubric_findings_have_file_line_numbers():
    command_result = run_cli("lint", EXAMPLES / "lint/rubric.yaml", "--json")
    assert [(row["line"], row["kind"]) for row in command_result.rows] == [(3, "two-things"), (4, "opinion")]


def test_no_findings_exits_with_0():
    command_result = run_cli("lint", EXAMPLES / "lint/focused.md")
    assert (command_result.status, command_result.out.strip()) == (0, "No findings.")


def test_a_wrapped_paragraph_keeps_its_line_numbers():
    prompt = (
        "Answer the question that the customer asks in the message, using\n"
        "the manual. Name the page that you took the answer from, and also its\n"
        "chapter. Be concise."
    )
    assert [advice.line for advice in lint(prompt)] == [3]


def test_markup_and_control_characters_are_printed_literally(tmp_path):
    (tmp_path / "p.md").write_text("Be concise [red]\x1b[2J.")
    assert "Be concise [red]\\x1b[2J." in run_cli("lint", tmp_path / "p.md").out


@pytest.mark.parametrize(
    ("name", "content", "cause"), [("p.md", " \n", "is empty"), ("r.yaml", "criteria: 3", "should be a list")]
)
def test_invalid_input_prints_a_one_line_error(tmp_path, name, content, cause):
    (tmp_path / name).write_text(content)
    command_result = run_cli("lint", tmp_path / name)
    assert (command_result.status, command_result.out, command_result.err.count("\n")) == (2, "", 1)
    assert cause in command_result.err


def test_prompt_above_the_length_limit_is_rejected():
    with pytest.raises(InputError, match="longer than the limit"):
        lint("word " * 200_001)


@given(st.lists(st.sampled_from(["", "Name the product.", "# Task", "- Use no emojis."]), max_size=8))
def test_finding_line_number_counts_preceding_lines(lines):
    assert [advice.line for advice in lint("\n".join([*lines, "Be concise."]))] == [len(lines) + 1]
