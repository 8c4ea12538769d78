"""The baseline file."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Any

from steadyscore.core.errors import InputError
from steadyscore.storage.baseline_records import DocumentRecord
from steadyscore.storage.formats import StoredFormat, get_adapter, load_file


@dataclass(frozen=True, slots=True)
class Baseline:
    judges: dict[str, str]
    """Each judge's identity, by its name."""
    rubric: dict[str, Any]
    models: tuple[str, ...] = ()
    """The model names that the provider reported."""
    run: int = 0
    """Part of the verdict cache key. It changes with the provider's model, which invalidates the cached verdicts."""
    as_of: date | None = None
    """What "present" meant, if any document depends on it."""
    drafts: dict[str, Any] = field(default_factory=dict)
    """The judge's answers while cases were built, by the hash of their request."""
    documents: dict[str, DocumentRecord] = field(default_factory=dict)

    def describe_mismatch(self, current: Baseline) -> str | None:
        """Return why the verdicts of `current` are not comparable with this baseline's, or None if they are."""
        if list(self.judges) != list(current.judges):
            return f"the judge was {' then '.join(self.judges)} and is now {' then '.join(current.judges)}"
        for name, identity in self.judges.items():
            if identity != current.judges[name]:
                return f"the judge was {identity} and is now {current.judges[name]}"
        if len(self.models) > len(self.judges):
            return f"its verdicts came from different models ({', '.join(self.models)})"
        if self.as_of and current.as_of and self.as_of != current.as_of:
            return f"the date was {self.as_of} and is now {current.as_of}"
        if (metric := _describe_metric(self.rubric)) != (current_metric := _describe_metric(current.rubric)):
            return f"the metric was {metric} and is now {current_metric}"
        before, after = _select_scoring_keys(self.rubric), _select_scoring_keys(current.rubric)
        changed_keys = sorted(key for key in before.keys() | after.keys() if before.get(key) != after.get(key))
        return f"the rubric has changed ({', '.join(changed_keys)})" if changed_keys else None

    def iter_json(self) -> Iterator[str]:
        """Yield JSON with sorted ids and one criterion a line, so that a diff shows only the verdicts that changed."""
        header = get_adapter(Baseline).dump_python(
            self, mode="json", exclude={"documents", "drafts"}, exclude_none=True
        )
        yield json.dumps(BASELINE_FORMAT.envelope | header, indent=2, ensure_ascii=False).removesuffix("\n}") + ",\n"
        if self.drafts:
            drafts = ",".join(f"\n    {_to_json(key)}: {_to_json(self.drafts[key])}" for key in sorted(self.drafts))
            yield f'  "drafts": {{{drafts}\n  }},\n'
        yield '  "documents": {'
        for index, name in enumerate(sorted(self.documents)):
            record = get_adapter(DocumentRecord).dump_python(self.documents[name], mode="json", exclude_defaults=True)
            yield ("," if index else "") + _format_record(name, record, "\n    ")
        yield "\n  }\n}\n"


BASELINE_FORMAT = StoredFormat(
    "steadyscore-baseline", 1, Baseline, "baseline", remedy="Restore it, or delete it and record it again."
)


def load_baseline(path: Path) -> Baseline:
    if (baseline := load_file(path, BASELINE_FORMAT)) is None:
        raise InputError(f"{path} is not a steadyscore baseline, and is left as it is: name another file.")
    return baseline


def _describe_metric(rubric: dict[str, Any]) -> str:
    """A rubric is identified by its criteria, and any other metric by its name."""
    return "a rubric" if rubric.keys() & {"criteria", "include"} else str(rubric.get("name"))


def _select_scoring_keys(rubric: dict[str, Any]) -> dict[str, Any]:
    """Return `rubric` without what cannot change a score: its name, its notes and the order of its criteria."""
    selected = {key: value for key, value in rubric.items() if key not in ("name", "judge", "not_scored", "left_out")}
    return selected | {"criteria": sorted(json.dumps(each, sort_keys=True) for each in rubric.get("criteria", ()))}


def _format_record(name: str, record: dict[str, Any], newline: str) -> str:
    """`newline` ends with the indentation of the record."""
    criteria = ",".join(f"{newline}  {_to_json(key)}: {_to_json(each)}" for key, each in record.pop("criteria").items())
    parts = ",".join(_format_record(key, part, f"{newline}  ") for key, part in record.pop("included", {}).items())
    included = f', "included": {{{parts}{newline}}}' if parts else ""
    return f'{newline}{_to_json(name)}: {_to_json(record)[:-1]}, "criteria": {{{criteria}{newline}}}{included}}}'


def _to_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
