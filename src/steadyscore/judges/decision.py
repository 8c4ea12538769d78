"""A judge backed by a decision model, which returns a probability for each label and passage instead of text."""

import json
from collections.abc import Mapping
from functools import partial
from itertools import batched
from typing import TYPE_CHECKING, Any, cast

from steadyscore.core.errors import InputError
from steadyscore.core.rates import format_percent
from steadyscore.core.scale import DEFAULT_SCALE, Scale
from steadyscore.core.totals import GATE_POINTS
from steadyscore.core.verdict import Question, Reply, Request, Usage, Verdict
from steadyscore.judges.chat import prompt
from steadyscore.judges.chat.connection import Connection
from steadyscore.judges.chat.endpoint import Endpoint
from steadyscore.judges.chat.usage import estimate_usage, measure_usage, validate_input_not_truncated

if TYPE_CHECKING:
    from pydantic_ai.models import Model
    from pydantic_ai.models.decision import ChoiceAnswer, DecisionModel, DecisionResponse

_VERSION = 1  # of the questions and thresholds below
_MIN_RELATIVE_PROBABILITY = 0.5  # a label or passage with this fraction of the top probability contends or is cited
_MIN_REMOTE_PROBABILITY = 0.1  # a label with this probability goes to `Verdict.remote`
_MAX_CITATIONS = 3
_MAX_OPTIONS = 255
_MAX_QUESTIONS_BY_VENDOR = {"cloudflare": 64}
_DEFAULT_MAX_QUESTIONS = 200
_NO_PASSAGE = "none"

Choice = tuple[str, Mapping[str, str | None]]
"""A question, and its options with their descriptions."""


class DecisionJudge:
    """`name` is `PROVIDER:MODEL`, as in `openai-decisions:gpt-6-luna`."""

    samples = False

    def __init__(self, name: str, *, base_url: str | None = None, timeout: float = 120) -> None:
        self._endpoint = Endpoint.parse(name, base_url)
        if self._endpoint.effort:
            raise InputError(f"A decision model has no reasoning effort: remove @{self._endpoint.effort}.")
        self._connection = Connection(self._endpoint, timeout)
        self._max_questions = _MAX_QUESTIONS_BY_VENDOR.get(self._endpoint.vendor, _DEFAULT_MAX_QUESTIONS)
        self.max_criteria = self._max_questions // 2
        self.name = self._endpoint.name
        self.identity = f"{self._endpoint.identity}, prompt {prompt.VERSION}.{_VERSION}"

    async def judge(self, request: Request) -> Reply:
        state = prompt.format_user_message(request)
        choices_by_criterion = _build_choices_by_criterion(request)
        answers: dict[str, ChoiceAnswer] = {}
        usage, model = Usage(), None
        for batch in self._split_into_batches(choices_by_criterion):
            with self._connection.translate_errors():
                response = await self._connection.call(partial(_send_choices, state, batch))
            validate_input_not_truncated(self._endpoint, state, response.usage.input_tokens)
            answers |= cast("dict[str, ChoiceAnswer]", response.answers)
            model = response.model_name
            usage += measure_usage(self._endpoint, response.usage, model)
        refusal = Verdict(error=f"{self.name} refused to judge this criterion")
        verdicts = {
            id: _build_verdict([answers[key] for key in keys], request.scale, model)
            if keys.keys() <= answers.keys()
            else refusal
            for id, keys in choices_by_criterion.items()
        }
        return Reply(verdicts, usage)

    def estimate(self, request: Request) -> Usage:
        state = prompt.format_user_message(request)
        request_texts = (
            state + json.dumps(batch, ensure_ascii=False)
            for batch in self._split_into_batches(_build_choices_by_criterion(request))
        )
        return sum((estimate_usage(self._endpoint, text, 0) for text in request_texts), Usage())

    async def aclose(self) -> None:
        await self._connection.aclose()

    def _split_into_batches(self, choices_by_criterion: dict[str, dict[str, Choice]]) -> list[dict[str, Choice]]:
        """Return one batch, unless a long document needs more than `_max_questions` choices."""
        choices = [item for group in choices_by_criterion.values() for item in group.items()]
        return [dict(batch) for batch in batched(choices, self._max_questions, strict=False)]


def _build_choices_by_criterion(request: Request) -> dict[str, dict[str, Choice]]:
    """Choices get generated keys, because providers restrict key syntax and criterion ids are free text."""
    return {
        question.id: {f"c{index}_{part}": choice for part, choice in enumerate(_build_choices(question, request))}
        for index, question in enumerate(request.criteria)
    }


def _build_choices(question: Question, request: Request) -> list[Choice]:
    """Return the label choice, then one passage choice for each `_MAX_OPTIONS` passages."""
    labels = request.scale.descriptions
    if not request.scale.ordered:
        context = f"\nPreceding text: {question.context}" if question.context else ""
        return [(f"Pick the label that fits best.\n{question.text}{context}", labels)]
    scope = f" It {prompt.EACH_PASSAGE_RULE}." if question.each_passage else ""
    scope += "".join(f" {rule}" for rule in prompt.list_conversation_rules(request))
    choices: list[Choice] = [(f"How far does this criterion hold for the document?{scope}\n{question.text}", labels)]
    passage_question = f"Which numbered passage best shows whether this criterion holds?\n{question.text}"
    for start in range(0, len(request.passages), _MAX_OPTIONS - 1):
        numbers = dict.fromkeys(str(passage.number) for passage in request.passages[start : start + _MAX_OPTIONS - 1])
        choices.append((passage_question, numbers | {_NO_PASSAGE: "None of these passages bears on it."}))
    return choices


async def _send_choices(state: str, choices: dict[str, Choice], model: Model[Any]) -> DecisionResponse:
    from pydantic_ai.exceptions import ContentFilterError
    from pydantic_ai.models.decision import ChoiceQuestion, DecisionModelSettings, DecisionQuestion, DecisionRequest

    questions: dict[str, DecisionQuestion] = {
        key: ChoiceQuestion(instructions=text, criteria=dict(options)) for key, (text, options) in choices.items()
    }
    settings = cast(DecisionModelSettings, model.settings or {})
    try:
        return await cast("DecisionModel[Any]", model).decide(
            DecisionRequest(state=state, questions=questions), settings
        )
    except ContentFilterError as error:
        if model.system != "openai-decisions" or not error.body:
            raise
        return _parse_unrefused_answers(json.loads(error.body), model)


def _parse_unrefused_answers(body: dict[str, Any], model: Model[Any]) -> DecisionResponse:
    """OpenAI refuses single questions. pydantic-ai validates the other answers, and then discards them."""
    from pydantic_ai.models.decision import ChoiceAnswer, DecisionAnswer, DecisionResponse
    from pydantic_ai.usage import RequestUsage

    answers: dict[str, DecisionAnswer] = {
        answer["name"]: ChoiceAnswer(
            choice=answer["choice"],
            confidence=answer["confidence"],
            probabilities={option["value"]: option["probability"] for option in answer["probabilities"]},
        )
        for answer in body["answers"]
        if answer["type"] == "choice"
    }
    usage = RequestUsage.extract(
        body, provider="openai", provider_url=model.base_url or "", provider_fallback="openai", api_flavor="responses"
    )
    return DecisionResponse(answers=answers, model_name=body["model"], usage=usage)


def _build_verdict(answers: list[ChoiceAnswer], scale: Scale, model: str | None) -> Verdict:
    label_answer, *passage_answers = answers
    label, probabilities = label_answer.choice, label_answer.probabilities
    others = [other for other in _sort_by_probability(probabilities) if other != label]
    threshold = _MIN_RELATIVE_PROBABILITY * probabilities[label]
    contenders = tuple(other for other in others if probabilities[other] >= threshold)
    remote = tuple(other for other in others if _MIN_REMOTE_PROBABILITY <= probabilities[other] < threshold)
    summary = ", ".join(f"{name} {format_percent(probabilities[name])}" for name in (label, *contenders, *remote))
    # Labels such as `no_claim` have no points and yet are no miss, so only the default scale gives a probability.
    holding = (value for name, value in probabilities.items() if scale.points.get(name, 0) >= GATE_POINTS)
    probability = min(sum(holding), 1) if scale == DEFAULT_SCALE else None
    evidence = _select_evidence(passage_answers)
    return Verdict(
        label, evidence, f"Probability: {summary}.", None, contenders, remote, model, probability=probability
    )


def _select_evidence(passage_answers: list[ChoiceAnswer]) -> tuple[int, ...]:
    """Relevant passages split the probability, so "none" applies only if it exceeds their sum."""
    probabilities = {
        number: probability
        for answer in passage_answers
        if answer.probabilities[_NO_PASSAGE] < 0.5
        for number, probability in answer.probabilities.items()
        if number != _NO_PASSAGE
    }
    top_numbers = _sort_by_probability(probabilities)[:_MAX_CITATIONS]
    return tuple(
        int(number)
        for number in top_numbers
        if probabilities[number] >= _MIN_RELATIVE_PROBABILITY * probabilities[top_numbers[0]]
    )


def _sort_by_probability(probabilities: Mapping[str, float]) -> list[str]:
    return sorted(probabilities, key=probabilities.__getitem__, reverse=True)
