"""An answers file that several processes may write. A write parses only the entry that it changes."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout
from ruamel.yaml.error import YAMLError

from steadyscore.core.document import Answer
from steadyscore.core.errors import InputError
from steadyscore.core.rubric import Rubric
from steadyscore.readers.text import decode_text, read_bytes
from steadyscore.readers.yaml import MAX_CHARACTERS
from steadyscore.storage.answer_editing import edit_answer, has_alias
from steadyscore.storage.answers import iter_answer_entries
from steadyscore.storage.files import write_file

_LOCK_TIMEOUT_SECONDS = 30
_ENTRY_START = re.compile(r"^(?=[^\s#])(?!---\s|:\s)", re.MULTILINE)
_WHOLE_FILE_SYNTAX = re.compile(r"^(?:[{%]|\.\.\.\s|--- +[^\s#])", re.MULTILINE)


class AnswerStore:
    def __init__(self, path: Path, document_ids: Sequence[str], rubric: Rubric | None) -> None:
        self.path = path
        self.answers: dict[str, dict[str, Answer]] = {}
        """By document id and criterion id."""
        self._document_ids, self._rubric = document_ids, rubric
        self._lock = FileLock(path.resolve().with_name(f".{path.resolve().name}.lock"), _LOCK_TIMEOUT_SECONDS)
        self._content = b""
        self._names: dict[str, list[str]] = {}
        """The top-level keys that name each document."""
        self._chunks: dict[str | None, str] = {None: ""}
        """The text of each top-level entry, by key. None has the text before them, or all if it cannot be split."""
        self._is_split = True

    @contextmanager
    def lock(self) -> Iterator[None]:
        """Exclude other processes. Call `reload` and then `write_answer` within one block."""
        try:
            with self._lock:
                yield
        except Timeout:
            raise InputError(f"Another process has locked {self.path} for {_LOCK_TIMEOUT_SECONDS} seconds.") from None

    def reload(self) -> set[str]:
        """Parse the file if its content has changed, and return the ids of the documents whose answers did."""
        content = read_bytes(self.path) if self.path.exists() else b""
        if content == self._content:
            return set()
        entries = list(iter_answer_entries(self.path, self._document_ids, self._rubric)) if content else []
        text = decode_text(content, self.path) if content else ""
        if has_alias(text):
            raise InputError(f"{self.path} has a YAML alias, so one edit could change several answers: expand it.")
        previous, self.answers, self._names, self._content = self.answers, {}, {}, content
        for name, document_id, answers in entries:
            self.answers.setdefault(document_id, {}).update(answers)
            self._names.setdefault(document_id, []).append(name)
        self._split_text(text, [name for name, _, _ in entries])
        return {name for name in previous.keys() | self.answers.keys() if previous.get(name) != self.answers.get(name)}

    def write_answer(self, document_id: str, criterion_id: str, answer: Answer | None) -> None:
        """Replace the file atomically. An `answer` of None removes the answer."""
        chunks = self._chunks.copy()
        *other_names, last_name = self._names.get(document_id, [document_id])
        for name in (*other_names, last_name):
            key, value = name if self._is_split else None, answer if name == last_name else None
            try:
                chunks[key] = edit_answer(chunks.get(key, ""), name, criterion_id, value)
            except YAMLError, TypeError, AttributeError:
                raise InputError(f"{self.path}: cannot edit the entry {name!r}: indent it with spaces.") from None
        text = "".join(chunks.values())
        if len(text) > MAX_CHARACTERS:
            raise InputError(f"{self.path} would pass {MAX_CHARACTERS:,} characters, the limit for a YAML file.")
        if self._content.partition(b"\n")[0].endswith(b"\r"):
            text = text.replace("\n", "\r\n")
        write_file(self.path, text)
        self._chunks, self._content = chunks, text.encode()
        answers = self.answers.setdefault(document_id, {})
        if answer:
            answers[criterion_id] = answer
        else:
            answers.pop(criterion_id, None)

    def _split_text(self, text: str, names: Sequence[str]) -> None:
        if text and not text.endswith("\n"):
            text += "\n"
        header, *entries = _ENTRY_START.split(text)
        self._is_split = len(entries) == len(names) and not _WHOLE_FILE_SYNTAX.search(text)
        self._chunks = {None: header if self._is_split else text}
        if self._is_split:
            self._chunks.update(zip(names, entries, strict=True))
