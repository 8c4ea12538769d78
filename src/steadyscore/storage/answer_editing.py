"""Editing one answer in the text of an answers file, so that its comments and other entries are kept."""

import re
from collections import Counter
from io import StringIO
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap
from ruamel.yaml.resolver import VersionedResolver
from ruamel.yaml.scalarstring import DoubleQuotedScalarString
from ruamel.yaml.tokens import AliasToken, ScalarToken

from steadyscore.core.document import Answer
from steadyscore.readers.yaml import MAX_CHARACTERS

_PLAIN_SCALAR = re.compile(r"(?!(?:null|true|false)$)[a-z][\w./-]*", re.ASCII | re.IGNORECASE)


class _StringResolver(VersionedResolver):
    """Resolves every scalar as a string, so that the key `007` matches its document and keeps its spelling."""

    @property
    def versioned_resolver(self) -> dict[str, Any]:
        return {}


def edit_answer(text: str, name: str, criterion_id: str, answer: Answer | None) -> str:
    """Return the YAML `text` with `answer` under `name` and `criterion_id`. None removes the answer."""
    yaml = YAML()
    yaml.Resolver, yaml.preserve_quotes, yaml.width = _StringResolver, True, MAX_CHARACTERS
    root = yaml.load(text) or CommentedMap()
    if name not in root:
        root[_quote(name)] = CommentedMap()
    if answer:
        root[name][_quote(criterion_id)] = _build_record(answer)
    else:
        root[name].pop(criterion_id, None)
        if not root[name]:
            del root[name]
    stream = StringIO()
    if root:
        yaml.dump(root, stream)
    edited = stream.getvalue()
    # ruamel.yaml drops the comments that are attached to a removed or replaced node.
    dropped_comments = Counter(list_comments(text)) - Counter(list_comments(edited))
    return edited + "".join(f"{comment}\n" for comment in dropped_comments.elements())


def list_comments(text: str) -> list[str]:
    if "#" not in text:
        return []
    scalars = [token for token in YAML(typ="safe", pure=True).scan(text) if isinstance(token, ScalarToken)]
    starts = [0, *(scalar.end_mark.index for scalar in scalars)]
    ends = [*(scalar.start_mark.index for scalar in scalars), len(text)]
    gaps = (text[start:end] for start, end in zip(starts, ends, strict=True))
    return [comment.rstrip() for gap in gaps for comment in re.findall("#.*", gap)]


def has_alias(text: str) -> bool:
    return "*" in text and any(isinstance(token, AliasToken) for token in YAML(typ="safe", pure=True).scan(text))


def _build_record(answer: Answer) -> CommentedMap:
    label = answer.label
    record = CommentedMap(answer=("yes" if label else "no") if isinstance(label, bool) else _quote(label))
    if answer.note:
        record["note"] = DoubleQuotedScalarString(answer.note)
    if answer.hash:
        record["hash"] = _quote(answer.hash)
    if answer.blind:
        record["blind"] = "true"
    record.fa.set_flow_style()
    return record


def _quote(text: str) -> str:
    return text if _PLAIN_SCALAR.fullmatch(text) else DoubleQuotedScalarString(text)
