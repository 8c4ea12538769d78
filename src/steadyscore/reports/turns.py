"""A conversation as the rows that the terminal and the HTML page show."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from rich.console import RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from steadyscore.core.passages import Passage
from steadyscore.core.result import Result
from steadyscore.core.sanitizing import sanitize_text
from steadyscore.core.turns import Turn, describe_call, list_turns

_MAX_UNCITED_LENGTH = 140
_MAX_CITED_LENGTH = 300
_MAX_ROWS = 40


class TurnView(NamedTuple):
    turn: Turn
    passages: list[Passage]
    """Empty if the turn cannot be cited."""
    speech: str
    """What the user or the assistant says in this turn, if anything."""
    calls: list[tuple[str, str]]
    """The name and description of each tool call."""
    is_cited: bool


def group_citations(result: Result) -> dict[int, list[str]]:
    """Return the ids of the citing criteria, by passage number."""
    citations: dict[int, list[str]] = {}
    for finding in result.criteria:
        for cited in finding.evidence:
            citations.setdefault(cited.passage, []).append(finding.id)
    return citations


def list_turn_views(result: Result) -> list[TurnView]:
    passages: defaultdict[int, list[Passage]] = defaultdict(list)
    for passage in result.case.passages if result.case else ():
        passages[passage.turn].append(passage)
    citations, messages = group_citations(result), result.document.messages
    return [
        TurnView(
            turn,
            passages[turn.number],
            message.text.strip() if message.role in ("user", "assistant") else "",
            [(call.name, describe_call(call)) for call in message.calls],
            any(passage.number in citations for passage in passages[turn.number]),
        )
        for turn, message in zip(list_turns(messages), messages, strict=True)
    ]


def render_conversation(result: Result) -> Iterator[RenderableType]:
    """Yield a row for each turn. Runs of tool calls share a row, as do the uncited turns of a long conversation."""
    views, citations = list_turn_views(result), group_citations(result)
    is_long = sum(bool(view.speech) for view in views) > _MAX_ROWS

    def is_folded(view: TurnView) -> bool:
        return not view.is_cited and (is_long or not (view.speech or view.turn.role == "system"))

    table = Table.grid(padding=(0, 2))
    table.add_column(justify="right", style="dim", no_wrap=True)
    table.add_column(no_wrap=True)
    table.add_column(overflow="fold")
    for is_folded_run, group in groupby(views, is_folded):
        run = list(group)
        if is_folded_run:
            numbers = "-".join(map(str, dict.fromkeys((run[0].turn.number, run[-1].turn.number))))
            summary = "not cited" if is_long else _summarize_calls([name for view in run for name, _ in view.calls])
            table.add_row(numbers, "" if is_long else "tools", Text(summary, "dim"))
            continue
        for view in run:
            table.add_row(str(view.turn.number), view.turn.role, _render_turn(view, citations))
    yield Text("\nConversation", "bold")
    yield Padding(table, (0, 0, 0, 2), expand=False)


def _render_turn(view: TurnView, citations: dict[int, list[str]]) -> Text:
    """The marker ">" shows the evidence in a terminal without colour too."""
    lines = []
    for is_cited, group in groupby(view.passages, lambda passage: passage.number in citations):
        if is_cited:
            lines += [Text(f"> {sanitize_text(passage.text, _MAX_CITED_LENGTH)}", "cyan") for passage in group]
            continue
        uncited = list(group)
        if speech := " ".join(passage.text for passage in uncited if not passage.call):
            lines.append(Text(sanitize_text(speech, _MAX_UNCITED_LENGTH)))
        if call_numbers := dict.fromkeys(passage.call for passage in uncited if passage.call):
            lines.append(Text(_summarize_calls([view.calls[number - 1][0] for number in call_numbers]), "dim"))
    return Text("\n").join(lines or [Text(sanitize_text(view.turn.text, _MAX_UNCITED_LENGTH))])


def _summarize_calls(names: list[str]) -> str:
    counts = (name if count == 1 else f"{name} ×{count}" for name, count in Counter(names).items())
    return sanitize_text(f"calls {', '.join(counts)}" if names else "result, not cited", _MAX_UNCITED_LENGTH)
