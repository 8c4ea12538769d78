"""Rendering of Jinja templates. Every value that a template prints is sanitized and HTML-escaped."""

from base64 import b64encode
from collections.abc import Iterator
from functools import cache
from hashlib import sha256
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from steadyscore.core.reasons import format_score
from steadyscore.core.sanitizing import sanitize_text
from steadyscore.reports.formatting import (
    format_count,
    format_label,
    format_score_or_bounds,
    format_usage,
)


def render_page(template: str, *, is_served: bool = False, **values: Any) -> Iterator[str]:
    """Render a whole page. Its content security policy allows only its own style and script, and no network request.

    A page that `is_served` also has review.css and review.js, and may send requests to its own origin.
    """
    stems = ("page", "review") if is_served else ("page",)
    style, script = ("".join(_read_asset(f"{stem}.{suffix}") for stem in stems) for suffix in ("css", "js"))
    policy = (
        f"default-src 'none'; style-src '{_compute_source_hash(style)}'; script-src '{_compute_source_hash(script)}'; "
        "img-src data:; base-uri 'none'; form-action 'none'"
    )
    if is_served:
        policy += "; connect-src 'self'"
    assets = {"style": Markup(style), "script": Markup(script), "policy": Markup(policy)}
    return _get_environment().get_template(template).generate(values | assets)


def render_macro(template: str, macro: str, *values: Any) -> Markup:
    return Markup(getattr(_get_environment().get_template(template).module, macro)(*values))


@cache
def _get_environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        finalize=_sanitize_value,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters |= {
        "format_count": format_count,
        "format_integer": "{:,}".format,
        "format_label": format_label,
        "format_score": format_score,
        "format_score_or_bounds": format_score_or_bounds,
        "format_usage": format_usage,
        "sanitize_text": sanitize_text,
    }
    return environment


def _read_asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


def _sanitize_value(value: object) -> object:
    if isinstance(value, Markup | int):
        return value
    return "" if value is None else sanitize_text(str(value))


def _compute_source_hash(source: str) -> str:
    return f"sha256-{b64encode(sha256(source.encode()).digest()).decode()}"
