"""Drafting a rubric from a job advert or a prompt. A prompt may be about hiring, so the judge tells them apart."""

import logging
from typing import Literal, get_args

from steadyscore.core.errors import InputError, UnscorableDocumentError
from steadyscore.core.option_names import format_option
from steadyscore.core.rubric import Rubric
from steadyscore.drafting.format.prompt import read_prompt
from steadyscore.drafting.format.rubric import build_rubric
from steadyscore.drafting.job import draft_rubric
from steadyscore.drafting.steps import Steps, Task

Kind = Literal["job", "prompt"]

log = logging.getLogger("steadyscore")

SPEC_KIND = Task(
    "spec_kind",
    {
        "job": "The text is the start of a job advert or a job description.",
        "prompt": "The text is the start of a prompt: instructions or a request for a language model.",
    },
)
_EXCERPT_CHARACTERS = 500


def draft_spec(text: str, kind: Kind | None = None) -> Steps[Rubric]:
    """Return an advert's requirements, or a prompt's format rules. Without `kind`, the judge says which it is."""
    if kind not in (None, *get_args(Kind)):
        raise InputError(f"kind must be job or prompt, not {kind!r}.")
    if kind is None:
        # A text that the judge cannot read is taken for an advert, whose drafting reports the cause.
        [verdict] = yield from SPEC_KIND.classify([("", " ".join(text.split())[:_EXCERPT_CHARACTERS])])
        if verdict.label == "prompt":
            log.info(f"Read as a prompt. If it is a job description, add {format_option('kind', 'job')}.")
            kind = "prompt"
    return (yield from _draft_format(text) if kind == "prompt" else draft_rubric(text))


def _draft_format(prompt: str) -> Steps[Rubric]:
    """A rule that no check covers becomes a criterion for the judge."""
    try:
        return build_rubric((yield from read_prompt(prompt)), prompt, "")[0]
    except UnscorableDocumentError as error:
        raise InputError(str(error)) from None
