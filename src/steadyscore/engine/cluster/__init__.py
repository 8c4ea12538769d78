"""Judging on a Dask cluster.

Workers get shards of requests, which is where the time is spent. The cache, limits, retries, confirmation and
arithmetic stay in this process, so results, order, limits and resumption are those of a run without a cluster.
"""

import math
import re
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from typing import Any, cast

from steadyscore.core.errors import InputError
from steadyscore.core.option_names import format_option
from steadyscore.core.verdict import Reply, Request
from steadyscore.engine.cluster.shards import ShardDispatcher
from steadyscore.engine.settings import Settings
from steadyscore.judges import DEFAULT_JUDGE
from steadyscore.judges.base import Completer, Completion, FewShotJudge, Judge, get_judge_name

EMBEDDED_REQUESTS_PER_SHARD = 4

_CREDENTIAL = re.compile(r"://[^/]*@|[?&](?!api-version=)")


@asynccontextmanager
async def open_cluster(
    address: str, judges: Sequence[Judge], settings: Settings
) -> AsyncIterator[tuple[list[Judge], Settings]]:
    """Yield proxies that run `judges` on the workers at `address`, and `settings` with a concurrency to suit them."""
    option, urls = format_option("cluster"), (settings.base_url, settings.escalate_url)
    if settings.batch:
        raise InputError(f"With {format_option('batch', True)} the provider does the work, so leave out {option}.")
    if not find_spec("distributed"):
        raise InputError(f"{option} needs Dask: install it with `pip install 'steadyscore[cluster]'`.")
    if any(_CREDENTIAL.search(url or "") for url in urls):
        raise InputError(
            "The judge's address holds a login or a query, which may be a key and is never sent to a cluster: "
            "set the provider's key variable on the workers instead."
        )
    from steadyscore.engine.cluster.connect import connect_client

    async with connect_client(address, settings.timeout) as client, ShardDispatcher(client, settings.timeout) as shards:
        if get_judge_name(judges[0]).partition(":")[0] == DEFAULT_JUDGE:  # no server limits it, so use every worker
            concurrency = max(settings.concurrency, EMBEDDED_REQUESTS_PER_SHARD * shards.sender_count)
            settings = replace(settings, concurrency=concurrency)
        shards.shard_size = math.ceil(settings.concurrency / shards.sender_count)
        proxies: list[Any] = [
            (_RemoteCompleter if isinstance(judge, Completer) else _RemoteJudge)(
                judge, _get_judge_factory(settings, judge, url), shards
            )
            for judge, url in zip(judges, urls, strict=False)
        ]
        yield proxies, settings


def _get_judge_factory(settings: Settings, judge: Judge, url: str | None) -> Callable[[], Judge]:
    """A worker creates the judge by name where possible, so that keys come from the worker's own environment."""
    name, examples = get_judge_name(judge), judge.examples if isinstance(judge, FewShotJudge) else ()

    def create_by_name() -> Judge:
        created = settings.create_judge(name, url)
        return created.with_examples(examples) if examples and isinstance(created, FewShotJudge) else created

    with suppress(InputError):
        if create_by_name().identity == judge.identity:
            return create_by_name
    return lambda: judge


class _RemoteJudge:
    def __init__(self, judge: Judge, factory: Callable[[], Judge], shards: ShardDispatcher) -> None:
        import cloudpickle  # type: ignore[import-untyped]

        self._judge = judge
        self._call = partial(shards.call_judge, cloudpickle.dumps(factory), judge.identity)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._judge, name)

    async def judge(self, request: Request) -> Reply:
        return cast(Reply, await self._call("judge", request))


class _RemoteCompleter(_RemoteJudge):
    async def complete(self, instructions: str, text: str, schema: dict[str, Any]) -> Completion:
        return cast(Completion, await self._call("complete", instructions, text, schema))
