"""`draft`: a job description or a prompt as a rubric or a keyword list."""

from os import PathLike
from pathlib import Path
from typing import Literal, Unpack, overload

from steadyscore.api.common import FilePath, TextOrFile, make_sync_wrapper, resolve_text, to_path
from steadyscore.api.options import create_runner
from steadyscore.core.rubric import Rubric
from steadyscore.drafting.keywords import keywords as keyword_lists
from steadyscore.drafting.keywords.keywords import KeywordList
from steadyscore.drafting.spec import Kind, draft_spec
from steadyscore.engine.settings import JudgeOptions
from steadyscore.storage.files import write_file
from steadyscore.storage.rubrics import format_rubric_yaml, format_yaml
from steadyscore.storage.targets import validate_outputs

_KEYWORDS_COMMENT = (
    "A draft: remove what is no skill and add what is missing, then give this file to `fit --keywords`.\n"
    "For other spellings, write a keyword as {name: Kubernetes, aliases: [kube]}."
)


class DraftOptions(JudgeOptions, total=False):
    kind: Kind | None
    """What the text is: "job" or "prompt". By default the judge decides."""
    out: FilePath | None
    """Write the draft to this YAML file, which must not exist."""


@overload
async def adraft(spec: TextOrFile, *, keywords: Literal[False] = False, **options: Unpack[DraftOptions]) -> Rubric: ...
@overload
async def adraft(spec: TextOrFile, *, keywords: Literal[True], **options: Unpack[DraftOptions]) -> KeywordList: ...
async def adraft(spec: TextOrFile, *, keywords: bool = False, **options: Unpack[DraftOptions]) -> Rubric | KeywordList:
    """Return a job description or a prompt as a rubric. With `keywords`, return an advert's keywords instead."""
    out = to_path(options.get("out"))
    async with create_runner(options, DraftOptions) as runner:
        validate_outputs([(out, "draft")], [Path(spec)] if isinstance(spec, PathLike) else [])
        if keywords:
            drafted: Rubric | KeywordList = draft_keywords(spec)
        else:
            drafted = await runner.draft(draft_spec(resolve_text(spec), options.get("kind")))
    if out:
        write_file(out, format_draft(drafted))
    return drafted


draft = make_sync_wrapper(adraft)


def draft_keywords(job: TextOrFile) -> KeywordList:
    """Return the skills that a job description names, or the list in a keyword file. No request is sent."""
    if isinstance(job, PathLike):
        return keyword_lists.read_keywords(job)
    return keyword_lists.draft_keywords(resolve_text(job))


def format_draft(drafted: Rubric | KeywordList) -> str:
    return (
        format_rubric_yaml(drafted)
        if isinstance(drafted, Rubric)
        else format_yaml(drafted.as_data(), _KEYWORDS_COMMENT)
    )
