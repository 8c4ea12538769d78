"""One attempt at a call to a hosted model, with a timeout, over connections that belong to the running loop."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable, Collection, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from steadyscore.core.errors import InputError, JudgeTimeout
from steadyscore.judges.chat.endpoint import Endpoint

if TYPE_CHECKING:
    from pydantic_ai.models import Model
    from pydantic_ai.providers import Provider


@dataclass
class _Session:
    provider: Provider[Any]
    lifetime: AsyncGenerator[None]
    models: dict[bool, Model[Any]] = field(default_factory=dict)
    active_call_count: int = 0


class Connection:
    def __init__(self, endpoint: Endpoint, timeout: float) -> None:
        if not timeout > 0:
            raise InputError(f"The timeout must be above 0 seconds, not {timeout}.")
        self.endpoint = endpoint
        self.timeout = timeout
        self._sessions: dict[asyncio.AbstractEventLoop, _Session] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return Connection, (self.endpoint, self.timeout)

    async def call[T](self, send: Callable[[Model[Any]], Awaitable[T]]) -> T:
        """Call it within `translate_errors`."""
        async with self.open_model() as model, asyncio.timeout(self.timeout):
            return await send(model)

    @contextmanager
    def translate_errors(self, features: Collection[str] = ()) -> Iterator[None]:
        """Raise JudgeBusy, JudgeFailed or JudgeUnusable in place of the provider's errors."""
        from steadyscore.judges.chat.errors import PROVIDER_ERRORS, classify_error

        try:
            yield
        except TimeoutError:
            raise JudgeTimeout(f"{self.endpoint.name} did not answer within {self.timeout:g} s") from None
        except PROVIDER_ERRORS as error:
            raise classify_error(error, self.endpoint, features) from error

    @asynccontextmanager
    async def open_model(self, *, batch: bool = False) -> AsyncIterator[Model[Any]]:
        session = await self._get_session()
        if batch not in session.models:
            from steadyscore.judges.chat.models import build_model

            session.models[batch] = build_model(self.endpoint, session.provider, batch=batch)
        session.active_call_count += 1
        try:
            yield session.models[batch]
        finally:
            session.active_call_count -= 1

    async def aclose(self) -> None:
        """Close the session unless a call is active: several runs can share a judge, and each calls this."""
        session = self._sessions.get(asyncio.get_running_loop())
        if session and not session.active_call_count:
            await session.lifetime.aclose()

    async def _get_session(self) -> _Session:
        loop = asyncio.get_running_loop()
        if loop not in self._sessions:
            from steadyscore.judges.chat.providers import build_provider

            cleanup = AsyncExitStack()
            provider = build_provider(self.endpoint, self.timeout, cleanup)
            self._sessions[loop] = _Session(provider, self._hold_session(loop, cleanup))
            await anext(self._sessions[loop].lifetime)
        return self._sessions[loop]

    async def _hold_session(self, loop: asyncio.AbstractEventLoop, cleanup: AsyncExitStack) -> AsyncGenerator[None]:
        """A loop closes its unfinished generators as it ends, so connections close even without `aclose`."""
        try:
            yield
        finally:
            del self._sessions[loop]
            await cleanup.aclose()
