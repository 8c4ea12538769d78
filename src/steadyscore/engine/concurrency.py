"""Runs coroutines concurrently, with results in input order and bounded memory."""

import asyncio
import contextvars
from collections import deque
from collections.abc import AsyncGenerator, Callable, Coroutine, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any


async def gather_results[R](work: Iterable[Coroutine[Any, Any, R]]) -> list[R]:
    """Return all results in order. The first error cancels the rest and is raised as itself."""
    coroutines = list(work)
    if len(coroutines) < 2:
        return [await coroutine for coroutine in coroutines]
    tasks = [asyncio.create_task(coroutine) for coroutine in coroutines]
    try:
        return await asyncio.gather(*tasks)
    finally:
        await _cancel_tasks(tasks)


async def map_ordered[T, R](
    work: Callable[[T], Coroutine[Any, Any, R]], items: Iterable[T], concurrency: int, max_buffered: int = 256
) -> AsyncGenerator[R]:
    """Yield results in input order. While a slow item blocks the queue, up to `max_buffered` later ones finish."""
    queue: deque[asyncio.Task[R]] = deque()
    running_count = 0
    failures: list[asyncio.Task[R]] = []
    finished = asyncio.Event()

    def handle_done(task: asyncio.Task[R]) -> None:
        nonlocal running_count
        running_count -= 1
        if not task.cancelled() and task.exception():
            failures.append(task)
        finished.set()

    remaining = iter(items)
    try:
        while True:
            while not failures and running_count < concurrency and len(queue) < concurrency + max_buffered:
                try:
                    queue.append(asyncio.create_task(work(next(remaining))))
                except StopIteration:
                    break
                queue[-1].add_done_callback(handle_done)
                running_count += 1
            if not queue:
                return
            if queue[0].done():
                yield queue.popleft().result()
            elif failures:
                failures[0].result()  # a fatal error is raised without waiting for earlier items
            else:
                finished.clear()
                await finished.wait()
    finally:
        await _cancel_tasks(queue)


async def _cancel_tasks(tasks: Iterable[asyncio.Task[Any]]) -> None:
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)


def run_coroutine_sync[R](work: Coroutine[Any, Any, R]) -> R:
    """Run the async core from blocking code, on a thread of its own if this one already has an event loop."""
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        pass
    else:
        with ThreadPoolExecutor(1) as thread:
            context = contextvars.copy_context()
            return thread.submit(lambda: context.run(lambda: run_coroutine_sync(work))).result()
    # A loop factory keeps the runner from replacing, and then clearing, the event loop that the host has set.
    with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
        return runner.run(work)
