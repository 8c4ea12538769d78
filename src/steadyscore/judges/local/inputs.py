"""What the model reads. Training and judging both build their token ids here, so that the two cannot drift apart."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

from steadyscore.core.periods import mark_future_dates
from steadyscore.core.quantities import find_quantities
from steadyscore.core.verdict import CLAIM, CONDITION, CRITERION, REQUIREMENT, Question
from steadyscore.judges.local import names
from steadyscore.judges.local.amounts import describe_length, mark_comparisons
from steadyscore.judges.local.deberta import MAX_TOKENS
from steadyscore.judges.local.models import Encoders
from steadyscore.judges.local.places import find_countries, mark_free_movement
from steadyscore.judges.local.retrieval import Retriever
from steadyscore.judges.local.roles import Role, find_roles
from steadyscore.judges.local.sections import HEADING_TASK, Section, find_sections
from steadyscore.judges.local.tenure import describe_tenure, get_required_months
from steadyscore.judges.local.words import extract_stems

MAX_CRITERION_TOKENS = 256
_TOKEN_BUDGET_BY_KIND = {REQUIREMENT: 124, CLAIM: 100}
_DEFAULT_TOKEN_BUDGET = 208
_WHOLE_DOCUMENT_MARGIN = 80
"""A document within this many tokens of the budget is read whole, which saves the retrieval."""
_MAX_CONTEXT_TOKENS = 64
_MAX_PROMPT_TOKENS = 128
_END_OF_TIME = 12 * 2100
_CV_HEADER_PASSAGES = 6
_HEADLINE_TOKENS = 16
_TITLE_TOKENS = 14
_ROLE_TOKENS = 96
_MAX_EMBEDDED_FOR_CLAIM = 48
_PREFIX_BY_KIND = {CLAIM: "Claim: ", CONDITION: "Condition: "}
_MARKUP = re.compile(r"\*\*|__|`|(?<=\])\([^()\s]*\)")
_EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]+@[\w-]+\.[\w.-]*\w")


@dataclass(frozen=True, slots=True)
class ModelInput:
    ids: tuple[int, ...]
    spans: tuple[tuple[int, int, int], ...] = ()
    """The index, first token and end token of each passage that is included whole."""
    passage_range: tuple[int, int] = (0, 0)
    """The first token and end token of all the included passages."""
    passages: Sequence[tuple[int, ...]] = ()
    """The tokens of each passage of the document, included or not."""

    def replace_passages(self, ranking: Iterable[int]) -> tuple[int, ...]:
        """Return `ids` with the passages of `ranking` in place of the included ones. The last are cut to fit."""
        start, stop = self.passage_range
        selected: dict[int, tuple[int, ...]] = {}
        for index in dict.fromkeys(ranking):
            if index < len(self.passages):
                selected[index] = self.passages[index][: stop - start - sum(map(len, selected.values()))]
        tokens = (token for index in sorted(selected) for token in selected[index])
        return (*self.ids[:start], *tokens, *self.ids[stop:])


def get_token_budget(kind: str) -> int:
    """Return the tokens for the passages of one input. Time grows in proportion to it."""
    return _TOKEN_BUDGET_BY_KIND.get(kind, _DEFAULT_TOKEN_BUDGET)


def strip_markup(text: str) -> str:
    return _MARKUP.sub("", text)


def encode_line(encoders: Encoders, text: str, context: str) -> ModelInput:
    """Return the input for the classification of `text`. Only the end of a long `context` is kept."""
    context_ids = encoders.tokenize(strip_markup(context))[-_MAX_PROMPT_TOKENS:]
    return ModelInput(encoders.join_pair(context_ids, encoders.tokenize(strip_markup(text))))


class DocumentEncoder:
    """Builds the inputs for the questions about one document: `[CLS] prompt passages [SEP] criterion [SEP]`."""

    def __init__(
        self,
        encoders: Encoders,
        texts: Sequence[str],
        kind: str,
        prompt: str,
        present: int | None,
        heading_indices: Sequence[int] = (),
    ) -> None:
        self._encoders, self._kind, self._marks_future = encoders, kind, present is not None
        self.present = present or _END_OF_TIME
        self.texts, self._heading_indices = [strip_markup(text) for text in texts], heading_indices
        found = [] if kind == CLAIM else filter(self._looks_like_name, names.find_names(self.texts))
        if kind == REQUIREMENT:
            found = filter(self._is_in_cv_header, found)
        self._names = [name for name in found if name not in prompt]  # the model must see that the two agree
        self._views: dict[tuple[tuple[str, ...], bool], tuple[list[str], Retriever]] = {}
        self._prompt_ids = self._encode_prompt(strip_markup(prompt))

    @cached_property
    def _sections(self) -> list[Section | None]:
        return find_sections(self.texts, self._encoders.ngram_models[HEADING_TASK], self._heading_indices)

    @cached_property
    def roles(self) -> list[Role]:
        return [] if self._kind == CLAIM else find_roles(self.texts, self._sections, self._heading_indices)

    @cached_property
    def _parents(self) -> list[Sequence[int]]:
        """The passages that a reader sees above each one: its job title, or else its section's heading."""
        if self._kind == CLAIM:  # evidence often names its subject in its heading or in the sentence before
            headings = self._heading_indices
            return [
                [*headings[: bisect_left(headings, index)][-1:], *range(max(0, index - 1), index)]
                for index in range(len(self.texts))
            ]
        parents: list[Sequence[int]] = [(each.heading_index,) if each else () for each in self._sections]
        for role in self.roles:
            for index in role.indices:
                parents[index] = role.title_indices
        return parents

    def asks_for_tenure(self, question: Question) -> bool:
        """Return whether the dates of roles could bear on `question`. The model decides whether they do."""
        return bool(self._kind != CONDITION and get_required_months(question.text) and self.roles)

    def describe_roles(self, question: Question, roles: list[Role]) -> str:
        return describe_tenure(roles, get_required_months(question.text), self.present)

    def encode_question(
        self,
        question: Question,
        roles: list[Role] | None = None,
        token_budget: int | None = None,
        required_indices: Sequence[int] = (),
    ) -> ModelInput:
        """Return the input with all of a short document, or with the best passages that fit `token_budget`.

        `roles` are those that count towards the length of experience that `question` asks for.
        """
        passages, criterion_ids = self._tokenize_passages(question), self._encode_criterion(question)
        prefix_ids, token_budget = self._prompt_ids, token_budget or get_token_budget(self._kind)
        if self._kind == CRITERION:
            prefix_ids += self._encoders.tokenize(describe_length(self.texts, find_quantities(question.text)))
        if roles is not None:
            prefix_ids += self._encoders.tokenize(self.describe_roles(question, roles))
            required_indices = [*required_indices, *(role.date_index for role in roles[:2])]
        available = MAX_TOKENS - 3 - len(criterion_ids) - len(prefix_ids)
        selected = dict(enumerate(passages))
        if sum(map(len, passages)) > min(available, token_budget + _WHOLE_DOCUMENT_MARGIN):
            query = strip_markup(f"{question.context} {question.text}").strip()
            max_embedded = _MAX_EMBEDDED_FOR_CLAIM if self._kind == CLAIM else None
            ranking = self._get_view(question)[1].rank_passages(query, max_embedded)
            selected = self._select_passages(passages, [*required_indices, *ranking], min(available, token_budget))
        return self._assemble(prefix_ids, selected, passages, criterion_ids)

    def find_closest_passage(self, question: Question) -> int:
        return self._get_view(question)[1].rank_passages(question.text)[0]

    def encode_windows(self, question: Question) -> Iterator[ModelInput]:
        """Yield inputs that cover every passage between them."""
        passages, criterion_ids = self._tokenize_passages(question), self._encode_criterion(question)
        token_budget = min(_DEFAULT_TOKEN_BUDGET, MAX_TOKENS - 3 - len(criterion_ids) - len(self._prompt_ids))
        for window in group_by_size([len(ids) for ids in passages], token_budget):
            yield self._assemble(
                self._prompt_ids, {index: passages[index] for index in window}, passages, criterion_ids
            )

    def encode_role(self, question: Question, role: Role) -> ModelInput:
        """Return the input that asks whether `role` counts towards a length of experience. Its dates are left out."""
        texts = list(self._get_view(question)[0])
        start, stop = role.period.span
        texts[role.date_index] = texts[role.date_index].replace(self.texts[role.date_index][start:stop], "")
        criterion_stems = extract_stems(question.text)
        by_overlap = sorted(role.indices, key=lambda index: -len(extract_stems(texts[index]) & criterion_stems))
        selected: dict[int, tuple[int, ...]] = {}
        for index in dict.fromkeys([*role.title_indices, *by_overlap]):
            if (remaining := _ROLE_TOKENS - sum(map(len, selected.values()))) > 4:
                selected[index] = self._tokenize_sentence(texts[index])[:remaining]
        role_ids = [token for index in sorted(selected) for token in selected[index]]
        return ModelInput(self._encoders.join_pair(role_ids, self._encoders.tokenize(f"Role: {question.text}")))

    def _is_in_cv_header(self, name: str) -> bool:
        """Return whether `name` is at the top of the CV, unlike "Ms Excel", and is not a job title."""
        if not any(name in text for text in self.texts[:_CV_HEADER_PASSAGES]):
            return False
        titles = (self.texts[index].lower() for role in self.roles for index in role.title_indices if index > 1)
        return not any(name.lower() in title for title in titles)

    def _looks_like_name(self, name: str) -> bool:
        """Token ids are in order of frequency, and a name is rarer in lower case."""
        tokenize = self._encoders.tokenize
        words = [word for word in name.split() if name.isupper() or not word.isupper()]
        return any(len(lower := tokenize(word.lower())) > 1 or lower > tokenize(word.capitalize()) for word in words)

    def _encode_prompt(self, prompt: str) -> tuple[int, ...]:
        ids = self._encoders.tokenize(prompt) if prompt.strip() else ()
        if len(ids) > _MAX_PROMPT_TOKENS:  # a long prompt has its request at the start or at the end
            ids = ids[: _MAX_PROMPT_TOKENS // 2] + ids[-_MAX_PROMPT_TOKENS // 2 :]
        return ids and (*self._encoders.tokenize("User:"), *ids, *self._encoders.tokenize("Text:"))

    def _encode_criterion(self, question: Question) -> tuple[int, ...]:
        tokenize = self._encoders.tokenize
        context_ids = tokenize(f"({strip_markup(question.context)})")[-_MAX_CONTEXT_TOKENS:] if question.context else ()
        return (*context_ids, *tokenize(_PREFIX_BY_KIND.get(self._kind, "") + strip_markup(question.text)))

    def _get_view(self, question: Question) -> tuple[list[str], Retriever]:
        """Return the passages with names and pronouns made uniform, except those that `question` is about."""
        hidden_names = tuple(name for name in self._names if not extract_stems(name) <= extract_stems(question.text))
        keeps_gender = self._kind == CLAIM or names.is_about_gender(question.text)
        if (key := (hidden_names, keeps_gender)) not in self._views:
            texts = self.texts
            if hidden_names and "@" not in question.text:
                texts = [_EMAIL.sub(partial(self._hide_address, hidden_names), text) for text in texts]
            for name in hidden_names:
                texts = [names.replace_name(text, name) for text in texts]
            if not keeps_gender:
                texts = [names.replace_pronouns(text) for text in texts]
            if self._marks_future:
                texts = [mark_future_dates(text, self.present) for text in texts]
            projection = self._encoders.query_projection if self._kind == REQUIREMENT else None
            self._views[key] = texts, Retriever(self._encoders.embedder, texts, projection)
        return self._views[key]

    def _hide_address(self, hidden_names: Sequence[str], address: re.Match[str]) -> str:
        """Any address in a CV may be its owner's. Elsewhere, one without the name may be what a criterion asks for."""
        has_name = any(part in address[0].lower() for name in hidden_names for part in name.lower().split())
        return "name@example.com" if has_name or self._kind == REQUIREMENT else address[0]

    def _tokenize_passages(self, question: Question) -> list[tuple[int, ...]]:
        texts = self._get_view(question)[0]
        if self._kind != CLAIM and (countries := find_countries(question.text)):
            texts = [mark_free_movement(text, countries) for text in texts]
        if references := find_quantities(strip_markup(question.text)):
            texts = [mark_comparisons(text, references) for text in texts]
        return [self._tokenize_sentence(text) for text in texts]

    def _tokenize_sentence(self, text: str) -> tuple[int, ...]:
        return self._encoders.tokenize(text if text[-1:] in '.!?:;"' else f"{text}.")

    def _select_passages(
        self, passages: Sequence[tuple[int, ...]], ranking: Iterable[int], token_budget: int
    ) -> dict[int, tuple[int, ...]]:
        headline = () if self._kind == CLAIM else passages[:2]  # retrieved chunks have none in common
        selected = {index: ids[:_HEADLINE_TOKENS] for index, ids in enumerate(headline)}
        for rank, index in enumerate(dict.fromkeys(ranking)):
            candidate = {parent: passages[parent][:_TITLE_TOKENS] for parent in self._parents[index]} | selected
            candidate[index] = passages[index]
            if sum(map(len, candidate.values())) <= token_budget:
                selected = candidate
            elif rank == 0:
                selected = {index: passages[index][:token_budget]}
        return selected

    def _assemble(
        self,
        prefix_ids: tuple[int, ...],
        selected: dict[int, tuple[int, ...]],
        passages: Sequence[tuple[int, ...]],
        criterion_ids: tuple[int, ...],
    ) -> ModelInput:
        ids, spans = list(prefix_ids), []
        for index in sorted(selected):
            if selected[index] and len(selected[index]) >= min(len(passages[index]), _HEADLINE_TOKENS + 1):
                spans.append((index, 1 + len(ids), 1 + len(ids) + len(selected[index])))
            ids += selected[index]
        passage_range = (1 + len(prefix_ids), 1 + len(ids))
        return ModelInput(self._encoders.join_pair(ids, criterion_ids), tuple(spans), passage_range, passages)


def group_by_size(sizes: Sequence[int], max_total: int) -> Iterator[range]:
    """Yield consecutive index ranges whose `sizes` add up to at most `max_total`, or that hold one index."""
    start = total = 0
    for index, size in enumerate(sizes):
        if index > start and total + size > max_total:
            yield range(start, index)
            start, total = index, 0
        total += size
    if sizes:
        yield range(start, len(sizes))
