"""What `correctness` and `context_recall` share: the points of a reference are the criteria."""

import json

from steadyscore.core.document import Background, Document
from steadyscore.core.errors import UnscorableDocumentError
from steadyscore.core.passages import Passage
from steadyscore.core.result import Case
from steadyscore.core.rubric import MAX_CRITERIA, Criterion, Rubric, Rule
from steadyscore.core.scale import FULL_POINTS, Scale
from steadyscore.drafting.claims import Sentence

POINT_SCALE = Scale.of(
    contradicted=(0, "The passages say otherwise, or give another answer to the question."),
    stated=(100, "The passages commit to all of this, in any wording. Other details do not matter."),
    not_stated=(0, "The passages leave out all or part of this, or only offer it as one of several possibilities."),
    no_claim=(0, "The criterion itself asserts nothing: it is a courtesy, a title or the lead-in to a list."),
)


def get_reference(document: Document) -> str:
    """A JSON list of strings is literal only if the output is one too. Otherwise it must hold a single answer."""
    items = _parse_strings(document.reference)
    if items is None or _parse_strings(document.text) is not None:
        return document.reference
    if len(set(items)) > 1:
        raise UnscorableDocumentError(
            "The reference is a list, whose items may be alternatives or may all be required: write it as one text."
        )
    return items[0] if items else ""


def _parse_strings(text: str) -> list[str] | None:
    try:
        value = json.loads(text)
    except ValueError, RecursionError:
        return None
    return value if isinstance(value, list) and all(isinstance(item, str) for item in value) else None


def get_question(document: Document) -> str:
    """Return what the reference answers: the prompt, or else the user's turns."""
    return document.prompt or "\n\n".join(message.text for message in document.messages if message.role == "user")


def build_reference_case(
    name: str,
    document: Document,
    points: list[Sentence],
    passages: tuple[Passage, ...],
    gate_labels: tuple[str, ...] = (),
) -> Case:
    """The background is the prompt alone, so the judge cannot take the reference or the context for `passages`."""
    if not points:
        raise UnscorableDocumentError("The reference is empty, so nothing can be checked against it.")
    if len(points) > MAX_CRITERIA:
        raise UnscorableDocumentError(f"The reference is past the limit of {MAX_CRITERIA:,} sentences: split it.")
    rubric = Rubric(
        name=name,
        kind="claim",
        pass_mark=FULL_POINTS,
        scale=POINT_SCALE,
        inapplicable=("no_claim",),
        gate_labels=gate_labels,
        criteria=tuple(
            Criterion(id=f"point-{number}", text=point.text, context=point.context)
            for number, point in enumerate(points, 1)
        ),
        rules=(Rule(share=1, at_least=POINT_SCALE.best),),
    )
    return Case(document, rubric, passages, Background(prompt=get_question(document)))
