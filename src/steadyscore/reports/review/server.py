"""The web server of a review, on a background thread."""

import asyncio
import socket
from secrets import token_urlsafe
from threading import Thread
from typing import TYPE_CHECKING, Self

from steadyscore.core.errors import InputError
from steadyscore.core.option_names import format_option

if TYPE_CHECKING:
    from steadyscore.reports.review.session import ReviewSession

_HOST = "127.0.0.1"
_INTERRUPT_POLL_SECONDS = 0.5


class ReviewServer:
    """A running review page. It stops at `close`, at the end of a `with` block, or when the process exits."""

    url: str
    """The address to open in a browser, with the access token."""

    def __init__(self, session: ReviewSession, port: int) -> None:
        from aiohttp import web

        from steadyscore.reports.review.routes import build_application

        try:
            listener = socket.create_server((_HOST, port))
        except (OSError, OverflowError) as error:
            raise InputError(f"Cannot listen on port {port} ({error}): change {format_option('port')}.") from None
        port, token = listener.getsockname()[1], token_urlsafe(24)
        self.url = f"http://{_HOST}:{port}/?token={token}"
        self._loop = asyncio.new_event_loop()

        async def serve_requests() -> None:
            runner = web.AppRunner(build_application(session, token, port), access_log=None, shutdown_timeout=1)
            await runner.setup()
            await web.SockSite(runner, listener).start()
            await self._stop_event.wait()
            await runner.cleanup()

        self._stop_event = asyncio.Event()
        self._thread = Thread(target=self._loop.run_until_complete, args=[serve_requests()], daemon=True)
        self._thread.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def wait(self) -> None:
        """Block until the server is closed or the process is interrupted."""
        while self._thread.is_alive():
            self._thread.join(_INTERRUPT_POLL_SECONDS)  # on Windows, Ctrl-C does not interrupt a join

    def close(self) -> None:
        """Stop serving. Every answer is already in the answers file."""
        if self._thread.is_alive():
            self._loop.call_soon_threadsafe(self._stop_event.set)
            self._thread.join()
        self._loop.close()
