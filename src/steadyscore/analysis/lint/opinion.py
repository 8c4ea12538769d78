"""Lint rule: subjective terms. It suggests a measurable replacement."""

from collections.abc import Iterator, Sequence

from steadyscore.analysis.lint.advice import Advice
from steadyscore.analysis.lint.statements import Statement
from steadyscore.analysis.lint.vague import VagueTerm
from steadyscore.core.checks.messages import format_list

# (what to specify, an example for a prompt, an example for a rubric)
_REPLACEMENT_BY_KIND = {
    "length": ("a limit", "Use at most 150 words.", "check: {words: {max: 150}}"),
    "depth": ("what must be covered", "Name the cause, the cost and the fix.", "Names the cause."),
    "stance": ("the decision you want", "Recommend one option and give two reasons.", "Recommends one option."),
    "clarity": (
        "a sentence limit or words to avoid",
        "Use at most 25 words per sentence.",
        "check: {each: sentence, words: {max: 25}}",
    ),
    "structure": (
        "the structure itself",
        "Use the headers Summary, Risks and Next steps.",
        "check: {headers: [Summary, Risks]}",
    ),
    "tone": (
        "what the tone consists of",
        "Greet the reader by name and use no exclamation marks.",
        "Thanks the reader.",
    ),
    "appeal": ("the device you want", "Open with a question and give one example.", "Gives an example."),
    "value": (
        "what the reader gets",
        "End with three actions, each with an owner.",
        "Names an owner for each action.",
    ),
    "quality": ("the facts that would show it", "State the price and the deadline.", "Gives a source for each figure."),
    "amount": ("the condition or the amount", "Give at most two examples.", "Gives at least two examples."),
}


def build_opinion_advice(statement: Statement, terms: Sequence[VagueTerm], in_rubric: bool) -> Iterator[Advice]:
    for kind in dict.fromkeys(term.kind for term in terms):
        words = list(dict.fromkeys(term.text for term in terms if term.kind == kind))
        replacement, instruction, criterion = _REPLACEMENT_BY_KIND[kind]
        problem = (
            f"{format_list(words)} {'is' if len(words) == 1 else 'are'} a matter of opinion, so verdicts will vary."
        )
        suggestion = f"Give {replacement}, as in: {criterion if in_rubric else instruction}"
        yield Advice(statement.line, "opinion", statement.text, problem, suggestion)
