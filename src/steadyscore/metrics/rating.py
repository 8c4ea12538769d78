"""A developer's merged work: three counts lock the grade, and the judge reads a sample to place the score."""

import re

from steadyscore.core.checks.messages import format_truncated_list
from steadyscore.core.document import Document
from steadyscore.core.locked import Locked, Reading, Signal
from steadyscore.core.passages import Passage
from steadyscore.core.result import Case
from steadyscore.core.rubric import Criterion, Rubric
from steadyscore.metrics.base import Metric
from steadyscore.readers.history import MAX_TITLE_LENGTH, Work
from steadyscore.readers.history.paths import is_test_path
from steadyscore.readers.history.work import Change, sanitize_line

GRADES: dict[str, float] = {"S": 6, "A": 4, "B": 2, "C": 1, "D": 0}
CHANGE_STEPS, FILE_STEPS, LANGUAGE_STEPS = (5, 20), (10, 30), (2, 4)

CRITERIA = (
    Criterion(id="features", text="Adds a new feature."),
    Criterion(id="substantial-features", text="Adds a large new feature."),
    Criterion(id="fixes", text="Fixes a bug."),
    Criterion(id="tests", text="Adds tests."),
    Criterion(id="tested-fixes", text="Fixes a bug and includes tests."),
    Criterion(id="performance", text="Improves performance.", weight=0.5),
    Criterion(id="refactoring", text="Is a large refactoring.", weight=0.5),
)

# A model is poor at weighing numbers, so code puts the size into words: the fewest lines for each.
_MIN_LINES_BY_SIZE = {"large": 200, "medium-sized": 50, "small": 10, "tiny": 0}
_KINDS = {"feat": "New feature", "fix": "Bug fix", "perf": "Performance improvement", "refactor": "Refactoring"}
_CONVENTIONAL_TITLE = re.compile(rf"^({'|'.join(_KINDS)})(?:\([^)]*\))?!?:")
_MAX_NAMED_FILES = 3
_MAX_NAME_LENGTH = 60


class Rating(Metric):
    """The metric for one person's work. Its `document` is the only one that it scores."""

    name = "rating"
    rubric: Rubric

    def __init__(self, work: Work) -> None:
        counted = work.code_changes
        kinds = {bool(change.number) for change in counted or work.merged_changes}
        unit = (
            "pull requests and commits" if len(kinds) > 1 else "commits" if False in kinds else "merged pull requests"
        )
        languages = [f"{name} ({format_truncated_list(paths, 1)})" for name, paths in work.languages.items()]
        signals = {
            Signal(name=unit, steps=CHANGE_STEPS): [change.reference for change in reversed(counted)],
            Signal(name="distinct files", steps=FILE_STEPS): list(work.files),
            Signal(name="programming languages", steps=LANGUAGE_STEPS): languages,
        }
        self.rubric = Rubric(name=self.name, criteria=CRITERIA, locked=Locked(signals=tuple(signals), grades=GRADES))
        self.document = Document(work.author, "\n".join(map(_describe_change, work.sample)))
        self._readings = {s.name: Reading(s.name, len(sources), tuple(sources)) for s, sources in signals.items()}
        self._notes = work.notes
        if len(work.sample) < len(counted):
            self._notes += (f"The judge read {len(work.sample)} of the {len(counted):,}, spread from first to last.",)

    def build_case(self, document: Document, draft: None) -> Case:
        assert self.rubric.locked
        lock = self.rubric.locked.lock(document, self._readings)
        passages = tuple(Passage(number, line) for number, line in enumerate(document.text.splitlines(), 1))
        return Case(document, self.rubric, passages, lock=lock, notes=(*self._notes, *lock.notes))


def _describe_change(change: Change) -> str:
    """Only the author's own code is described, so files that earn nothing cannot sway the judge either."""
    title = _CONVENTIONAL_TITLE.sub(lambda kind: f"{_KINDS[kind[1]]}:", change.title[:MAX_TITLE_LENGTH]).rstrip(". ")
    names = {file.path: file.path.rpartition("/")[2] for file in change.code_files}
    tests = set(filter(is_test_path, names))
    ranked_paths = sorted(names, key=lambda path: (names[path].startswith("_"), path in tests, path))
    files = format_truncated_list((names[path][-_MAX_NAME_LENGTH:] for path in ranked_paths), _MAX_NAMED_FILES)
    if change.line_count is None:
        size = f"It changes {files}"
    else:
        word = next(word for word, min_lines in _MIN_LINES_BY_SIZE.items() if change.line_count >= min_lines)
        size = f"It is {word} ({change.line_count:,} {'line' if change.line_count == 1 else 'lines'} in {files})"
    return sanitize_line(f"{change.reference} {title}. {size}{' and includes tests' if tests else ''}.")
