"""Decision models, against loopback replies in each provider's shape."""

import asyncio

import pytest
from loopback import Loopback, Reply, build_error_reply

import steadyscore
from steadyscore.core.errors import InputError, JudgeFailed, JudgeUnusable
from steadyscore.core.passages import Passage, split_passages
from steadyscore.core.scale import DEFAULT_SCALE, Scale
from steadyscore.core.verdict import Question, Request, Verdict
from steadyscore.judges import make_judge

TEXT = "Lives in Leeds. Ran Kafka. Tuned Kafka."
KAFKA = Question("has kafka?", "Has run Kafka.")
REQUEST = Request((KAFKA,), DEFAULT_SCALE, split_passages(TEXT))


def build_responder(labels, passages):
    """Return a responder that assigns these probabilities by option, and the remainder to the last option."""

    def build_answer(options):
        probabilities = {option: (labels | passages).get(option, 0.0) for option in options}
        probabilities[options[-1]] += round(1 - sum(probabilities.values()), 6)
        return {
            "type": "choice",
            "choice": max(probabilities, key=probabilities.get),
            "confidence": 0.5,
            "probabilities": probabilities,
        }

    def respond(request):
        questions = request.body["questions"]
        usage = {"input_tokens": len(request.raw) // 4, "output_tokens": 0}
        if isinstance(questions, dict):
            answers = {name: build_answer(list(question["criteria"])) for name, question in questions.items()}
            usage |= {f"total_{name}": count for name, count in usage.items()}
        else:
            answers = [build_answer([each["value"] for each in q["choices"]]) | {"name": q["name"]} for q in questions]
            for answer in answers:
                answer["probabilities"] = [{"value": v, "probability": p} for v, p in answer["probabilities"].items()]
            usage |= {
                "total_tokens": usage["input_tokens"],
                "input_tokens_details": {"cached_tokens": 0, "cache_write_tokens": 0},
                "output_tokens_details": {"reasoning_tokens": 0},
            }
        return Reply({"model": request.body["model"], "answers": answers, "usage": usage})

    return respond


def send_request(server, request=REQUEST, name="system-one:jev"):
    return asyncio.run(make_judge(name, base_url=server.url).judge(request))


@pytest.mark.parametrize(
    ("name", "path"),
    [
        ("openai-decisions:gpt-6-luna", "/v1/decisions"),
        ("google-decisions:gemini", "/v1beta/decisions"),
        ("system-one:jev", "/v1/systemone"),
        ("openrouter-decisions:typesafe/jev", "/v1/systemone"),
    ],
)
def test_probabilities_determine_label_alternatives_and_evidence(name, path, monkeypatch):
    monkeypatch.setenv("GOOGLE_API_KEY", "key")
    monkeypatch.setenv("OPENROUTER_API_KEY", "key")
    labels = {"fully_fulfilled": 0.5, "mostly_fulfilled": 0.3, "unfulfilled": 0.15}
    with Loopback(respond=build_responder(labels, {"1": 0.05, "2": 0.3, "3": 0.25})) as server:
        reply = send_request(server, name=name)
    (received,) = server.requests
    assert received.path == path
    assert b"[2] Ran Kafka." in received.raw
    assert reply.verdicts["has kafka?"].probability == pytest.approx(0.8)
    assert reply.verdicts == {
        KAFKA.id: Verdict(
            "fully_fulfilled",
            evidence=(2, 3),
            explanation="Probability: fully_fulfilled 50%, mostly_fulfilled 30%, unfulfilled 15%.",
            contenders=("mostly_fulfilled",),
            remote=("unfulfilled",),
            model=name.partition(":")[2],
        )
    }
    assert (reply.usage.requests, reply.usage.input_tokens) == (1, len(received.raw) // 4)


@pytest.mark.parametrize(
    ("labels", "passages", "gate", "expected"),
    [
        ({"fully_fulfilled": 0.95}, {"2": 0.9}, True, ("pass", 100, 100)),
        ({"fully_fulfilled": 0.55, "unfulfilled": 0.45}, {"2": 0.9}, False, ("undecided", 0, 100)),
        ({"fully_fulfilled": 0.8, "unfulfilled": 0.2}, {"2": 0.9}, False, ("pass", 100, 100)),
        ({"fully_fulfilled": 0.8, "unfulfilled": 0.2}, {"2": 0.9}, True, ("undecided", 0, 100)),
        ({"fully_fulfilled": 0.95}, {"2": 0.1}, False, ("undecided", 0, 100)),
        ({}, {}, False, ("fail", 0, 0)),
    ],
    ids=["confident", "tied", "remote label", "remote label on a gate", "credit without evidence", "silent"],
)
def test_uncertainty_widens_the_bounds_without_a_second_request(labels, passages, gate, expected):
    with Loopback(respond=build_responder(labels, passages)) as server:
        criteria = [{"text": KAFKA.text, "gate": gate}]
        result = steadyscore.score(criteria, TEXT, judge="system-one:jev", base_url=server.url)
    assert (result.outcome, result.low, result.high) == expected
    assert len(server.requests) == 1


def test_a_long_document_stays_within_the_limits_and_its_last_passage_can_be_cited():
    criteria = tuple(Question(str(number), f"Has skill {number}.") for number in range(60))
    request = Request(criteria, DEFAULT_SCALE, tuple(Passage(number, "Worked.") for number in range(1, 601)))
    with Loopback(respond=build_responder({"fully_fulfilled": 1}, {"600": 1})) as server:
        reply = send_request(server, request)
    batches = [received.body["questions"].values() for received in server.requests]
    assert [len(batch) for batch in batches] == [200, 40]
    assert max(len(question["criteria"]) for batch in batches for question in batch) == 255
    assert [verdict.evidence for verdict in reply.verdicts.values()] == [(600,)] * 60
    assert reply.usage.requests == make_judge("openai-decisions:m").estimate(request).requests == 2


def test_unordered_scale_sends_the_context_and_no_passage_choice():
    line = Question(KAFKA.id, "Kafka", context="Requirements")
    request = Request((line,), Scale.choices({"skill": "A tool.", "degree": "A diploma."}), REQUEST.passages)
    with Loopback(respond=build_responder({"skill": 1}, {})) as server:
        verdict = send_request(server, request).verdicts[KAFKA.id]
    (question,) = server.requests[0].body["questions"].values()
    assert question["instructions"] == "Pick the label that fits best.\nKafka\nPreceding text: Requirements"
    assert question["criteria"] == {"skill": "A tool.", "degree": "A diploma."}
    assert (verdict.label, verdict.evidence) == ("skill", ())


@pytest.mark.parametrize(
    ("reply", "error_type"),
    [
        (build_error_reply(401), JudgeUnusable),
        (build_error_reply(500), JudgeFailed),
        (Reply({"model": "m", "answers": {}}), JudgeFailed),
    ],
)
@pytest.mark.parametrize("name", ["system-one:jev", "openai-decisions:gpt-6-luna"])
def test_error_is_classified_without_retry(name, reply, error_type):
    with Loopback(respond=reply) as server, pytest.raises(error_type):
        send_request(server, name=name)
    assert len(server.requests) == 1


def test_reasoning_effort_is_rejected():
    with pytest.raises(InputError, match="remove @low"):
        make_judge("openai-decisions:gpt-6-luna@low")


def test_refused_question_does_not_affect_other_verdicts():
    def refuse_one(request):
        reply = build_responder({"fully_fulfilled": 0.95}, {"2": 0.9})(request)
        reply.body["answers"][6] = {"type": "refusal", "name": reply.body["answers"][6]["name"]}
        return reply

    with Loopback(respond=refuse_one) as server:
        criteria = [f"Has skill {index}." for index in range(16)]
        result = steadyscore.score(criteria, TEXT, judge="openai-decisions:gpt-6-luna", base_url=server.url)
    assert [finding.label for finding in result.criteria] == ["fully_fulfilled"] * 3 + [None] + ["fully_fulfilled"] * 12
    assert result.criteria[3].error == "openai-decisions:gpt-6-luna refused to judge this criterion"
    assert (result.outcome, len(server.requests), result.usage.input_tokens) == (
        "pass",
        1,
        len(server.requests[0].raw) // 4,
    )
