"""Convert a structured CV (JSON Resume, FRESH, YAMLResume, RenderCV) to Markdown."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from steadyscore.core.errors import InputError
from steadyscore.readers import markdown
from steadyscore.readers.cells import format_cell
from steadyscore.readers.text import MAX_NESTING, build_nesting_error

MAX_VALUES = 100_000

_RESUME_KEY = re.compile(r'"(?:basics|employment)"\s*:\s*\{|^ *(?:basics|employment|cv): *$', re.MULTILINE)
_METADATA_KEYS = ("$schema", "meta", "image", "picture", "photo", "private")
_HEADER_KEYS = ("basics", "info", "contact", "location", "profiles", "social", "sections")
_TITLE_KEYS = (
    *("position", "role", "studyType", "degree", "title", "area", "name", "language", "network"),
    *("company", "employer", "organization", "institution"),
)
_START_DATE_KEYS = ("startDate", "start", "start_date")
_END_DATE_KEYS = ("endDate", "end", "end_date")
_PROSE_KEYS = ("label", "headline", "summary", "brief", "description", "reference", "quote")
_ADDRESS_KEYS = ("address", "city", "region", "postalCode", "code", "country", "countryCode")
_LEVEL_KEYS = ("level", "fluency")
_UNLABELED_KEYS = (*_ADDRESS_KEYS, *_PROSE_KEYS, "keywords", "skills", "url", "user", "username")
_ONE_LINE_SECTIONS = ("skills", "languages", "interests")
_SECTION_NAMES = {"work": "Experience", "employment": "Experience"}


def has_resume_keys(source: str) -> bool:
    return _RESUME_KEY.search(source) is not None


def read_resume(source: str, path: Path) -> str | None:
    """Return the CV as Markdown, or None if `source` is JSON or YAML of another kind."""
    if not has_resume_keys(source):
        return None
    data = _parse_source(source, path)
    if not isinstance(data, dict):
        return None
    cv = next((data[key] for key in ("content", "cv") if isinstance(data.get(key), dict)), data)
    basics = cv.get("basics")
    if not (isinstance(basics, dict) or ("name" in cv and ("sections" in cv or "info" in cv or "meta" in cv))):
        return None
    _validate_size(cv, path)
    return markdown.join_blocks(_format_resume(_prune_value(cv)))


def _parse_source(source: str, path: Path) -> Any:
    from ruamel.yaml import YAML
    from ruamel.yaml.error import YAMLError

    try:
        if path.suffix.lower() == ".json":
            return json.loads(source, parse_float=str, parse_int=str, strict=False)
        return YAML(typ="base").load(source)
    except RecursionError:
        raise build_nesting_error(path) from None
    except json.JSONDecodeError as error:
        raise InputError(f"{path}, line {error.lineno}: not valid JSON ({error.msg}).") from None
    except YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        raise InputError(f"{path}{f', line {mark.line + 1}' if mark else ''}: not valid YAML.") from None


def _validate_size(cv: Any, path: Path) -> None:
    """Enforce the size limits after expansion, because YAML aliases let a small file expand to a huge value."""
    level, value_count, character_count = [cv], 0, 0
    for _ in range(MAX_NESTING):
        containers = [value for value in level if isinstance(value, dict | list)]
        value_count += sum(map(len, containers))
        character_count += sum(len(value) for value in level if isinstance(value, str))
        if value_count > MAX_VALUES:
            raise InputError(f"{path} has more than the limit of {MAX_VALUES:,} values.")
        if character_count > markdown.MAX_CHARACTERS:
            raise markdown.build_length_error(path)
        if not containers:
            return
        level = [item for value in containers for item in (value.values() if isinstance(value, dict) else value)]
    raise build_nesting_error(path)


def _prune_value(value: Any) -> Any:
    """Return `value` with strings as its leaves, and without empty values and metadata keys."""
    if isinstance(value, dict):
        return {
            str(key): pruned
            for key, item in value.items()
            if key not in _METADATA_KEYS and (pruned := _prune_value(item))
        }
    if isinstance(value, list):
        return [pruned for item in value if (pruned := _prune_value(item))]
    return "" if value in ("null", "~") else format_cell(value).strip()


def _format_resume(cv: dict[str, Any]) -> Iterator[str]:
    header_fields = {key: value for key, value in cv.items() if isinstance(value, str) or key in _HEADER_KEYS}
    sections = {key: value for key, value in cv.items() if key not in header_fields}
    for key in ("contact", "info", "basics"):
        if isinstance(header_fields.get(key), dict):
            header_fields = header_fields.pop(key) | header_fields
    if isinstance(header_fields.get("sections"), dict):
        sections |= header_fields.pop("sections")
    yield markdown.format_heading(_format_inline(header_fields.pop("name", "")), 1)
    yield from _format_fields(header_fields)
    for key, section in sections.items():
        yield markdown.format_heading(_SECTION_NAMES.get(key, _format_key(key)), 2)
        yield from _format_section(section, key)


def _format_section(section: Any, key: str) -> Iterator[str]:
    if isinstance(section, dict):
        yield from _format_fields({name: value for name, value in section.items() if not isinstance(value, list)})
        section = [entry for value in section.values() if isinstance(value, list) for entry in value]
    for entry in section if isinstance(section, list) else [section]:
        if not isinstance(entry, dict) or key in _ONE_LINE_SECTIONS:
            yield markdown.format_list_item(_format_inline(entry))
        else:
            title = ", ".join(_format_inline(entry.pop(name)) for name in _TITLE_KEYS if name in entry)
            yield markdown.format_heading(f"{title} {_pop_date_range(entry)}", 3)
            yield from _format_fields({name: value for name, value in entry.items() if name not in ("url", "website")})


def _pop_date_range(entry: dict[str, Any]) -> str:
    """Remove the dates from `entry` and format them. In these schemas, a missing end date means "Present"."""
    start, end = (
        next((_format_inline(entry.pop(key)) for key in keys if key in entry), "")
        for keys in (_START_DATE_KEYS, _END_DATE_KEYS)
    )
    if start == end:
        return f"({start})" if start else ""
    if start:
        return f"({start} – {end or 'Present'})"
    return f"(until {end})" if end else ""


def _format_fields(entry: dict[str, Any]) -> Iterator[str]:
    for key, value in entry.items():
        if key in _PROSE_KEYS and isinstance(value, str):
            yield value
        elif key in ("highlights", "profiles", "social") and isinstance(value, list):
            yield from (markdown.format_list_item(_format_inline(point)) for point in value)
        else:
            yield f"{_format_key(key)}: {_format_inline(value)}"


def _format_inline(value: Any) -> str:
    """Format any value on one line, such as `Python (Expert): Django, Flask`."""
    if isinstance(value, list):
        return ("; " if isinstance(value[0], dict) else ", ").join(map(_format_inline, value))
    if not isinstance(value, dict):
        return markdown.normalize_line(value)
    name = ", ".join(_format_inline(item) for key, item in value.items() if key in _TITLE_KEYS)
    level = ", ".join(_format_inline(item) for key, item in value.items() if key in _LEVEL_KEYS)
    details = ", ".join(
        _format_inline(item) if key in _UNLABELED_KEYS else f"{_format_key(key)}: {_format_inline(item)}"
        for key, item in value.items()
        if key not in (*_TITLE_KEYS, *_LEVEL_KEYS)
    )
    return ": ".join(filter(None, [f"{name} ({level})".strip() if level else name, details]))


def _format_key(key: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", key).capitalize()
