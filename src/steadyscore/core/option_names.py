"""How a message spells an option: as a Python keyword, unless the caller's interface has its own syntax."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

type OptionFormat = Callable[[str, object], str]
"""Takes the name of a Python keyword, and its value or None."""


def format_keyword(name: str, value: object) -> str:
    return f"{name}=" if value is None else f"{name}={value!r}"


_option_format: ContextVar[OptionFormat] = ContextVar("option_format", default=format_keyword)


def format_option(name: str, value: object = None) -> str:
    """Return the Python keyword `name` as the caller writes it, such as `wait=False` or `--no-wait`."""
    return _option_format.get()(name, value)


@contextmanager
def use_option_format(option_format: OptionFormat) -> Iterator[None]:
    with _option_format.set(option_format):
        yield
