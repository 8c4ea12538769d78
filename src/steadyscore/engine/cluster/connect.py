"""Connects to a Dask scheduler, or starts one on this machine."""
# mypy: allow-untyped-calls

import logging
import os
import re
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from typing import Any

import dask
from dask.system import CPU_COUNT
from distributed import Client, LocalCluster
from distributed.system import MEMORY_LIMIT
from distributed.utils import silence_logging_cmgr

from steadyscore.core.errors import InputError
from steadyscore.core.option_names import format_option

_CONNECT_TIMEOUT_SECONDS = 10
_SILENT = logging.CRITICAL + 1
_BYTES_PER_WORKER = 2 * 10**9  # each loads the embedded model
_NO_HTTP_ROUTES: dict[str, Any] = {"distributed.scheduler.http.routes": [], "distributed.worker.http.routes": []}


@asynccontextmanager
async def connect_client(address: str, timeout: float) -> AsyncIterator[Client]:
    async with AsyncExitStack() as stack:
        stack.enter_context(
            silence_logging_cmgr(_SILENT)
        )  # Dask logs a traceback for errors that are reported in one line
        scheduler: Any = address
        if local := re.fullmatch(r"local(?::(\d{1,4}))?", address):
            worker_count = int(local[1] or max(1, min(CPU_COUNT, MEMORY_LIMIT // _BYTES_PER_WORKER)))
            if not 0 < worker_count <= 4 * CPU_COUNT:
                option = format_option("cluster", address)
                raise InputError(f"{option}: ask for 1 to {4 * CPU_COUNT} workers on {CPU_COUNT} cores.")
            scheduler = await stack.enter_async_context(_start_local_cluster(worker_count))
        elif not re.search(r":\d+$", address):
            option = format_option("cluster")
            raise InputError(f"{option} takes local, local:N or an address such as tcp://HOST:8786, not {address!r}.")
        try:
            client = Client(
                scheduler, asynchronous=True, set_as_default=False, timeout=min(timeout, _CONNECT_TIMEOUT_SECONDS)
            )
            await stack.enter_async_context(client)
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            raise InputError(f"No Dask scheduler answers at {address}: {error}") from error
        yield client


@asynccontextmanager
async def _start_local_cluster(worker_count: int) -> AsyncIterator[LocalCluster]:
    """It uses loopback and temporary TLS keys, since any client of a scheduler can run code on its workers."""
    environment = dict(os.environ)
    try:
        with dask.config.set(_NO_HTTP_ROUTES):
            async with LocalCluster(
                n_workers=worker_count,
                threads_per_worker=1,
                env={"OMP_NUM_THREADS": str(max(1, CPU_COUNT // worker_count))},
                memory_limit=0,
                host="127.0.0.1",
                security=True,
                dashboard_address=None,
                scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
                silence_logs=_SILENT,
                asynchronous=True,
            ) as cluster:
                yield cluster
    finally:  # Dask leaves its workers' thread limits in this process's environment
        for name in (*dask.config.get("distributed.nanny.pre-spawn-environ"), "PYTHONHASHSEED", "__DASK_PARENT_PID"):
            os.environ.pop(name, None)
            if name in environment:
                os.environ[name] = environment[name]
