"""Loading and saving a stability study, a ladder or a comparison."""

import json
import logging
from pathlib import Path

from steadyscore.core.errors import InputError
from steadyscore.storage.comparisons import COMPARISON_FORMAT, Comparison
from steadyscore.storage.files import write_file
from steadyscore.storage.formats import load_file
from steadyscore.storage.studies import STUDY_FORMATS, Study

log = logging.getLogger("steadyscore")


def load_study(path: Path) -> Study | Comparison | None:
    """Return None if `path` declares neither format."""
    return load_file(path, *STUDY_FORMATS.values()) or load_file(path, COMPARISON_FORMAT)


def save_study(path: Path, study: Study | Comparison) -> None:
    """Write `study` to `path`, unless that would replace one with fewer errors."""
    if _is_worse_than_existing(path, study):
        log.warning("This study lacks verdicts, so the earlier %s is kept. To save this one, use another name.", path)
    else:
        write_file(path, json.dumps(study.as_data(), ensure_ascii=False) + "\n", private=True)


def _is_worse_than_existing(path: Path, study: Study | Comparison) -> bool:
    if not (error_count := _count_errors(study)):
        return False
    try:
        existing = load_study(path)
    except InputError:  # missing or damaged
        return False
    return existing is not None and error_count > _count_errors(existing)


def _count_errors(study: Study | Comparison) -> int:
    if isinstance(study, Comparison):
        return sum(judge.failed for judge in study.judges)
    return sum(bool(document.error) for document in study.documents)
