"""The HTTP client behind every provider: proxies, certificates, redirects and credentials."""

import os
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

import httpx2
from openai import DefaultAioHttpClient

from steadyscore.core.errors import JudgeUnusable
from steadyscore.judges.chat.endpoint import KEY_VARIABLES_BY_SERVER, Endpoint
from steadyscore.judges.network import create_ssl_context

_PLAIN_HEADERS = {b"host", b"accept", b"accept-encoding", b"content-length", b"content-type", b"user-agent"}
_LEGACY_HTTPX_VENDORS = ("cohere", "groq")
_CONNECT_TIMEOUT = 10
_MIN_READ_TIMEOUT = 600  # `Connection` enforces --timeout; this bounds the transfer of a batch


def create_http_client(endpoint: Endpoint, timeout: float) -> Any:
    """aiohttp takes much less CPU than the default transport."""
    request_hooks: list[Any] = [_remove_url_credentials]
    response_hooks: list[Any] = []
    if endpoint.provider in KEY_VARIABLES_BY_SERVER:
        request_hooks.insert(0, _create_key_hook(KEY_VARIABLES_BY_SERVER[endpoint.provider]))
    if endpoint.vendor == "openrouter":
        response_hooks.append(_restore_error_status)
    if endpoint.vendor == "google":
        request_hooks.append(_buffer_body)
        response_hooks.append(_block_cross_host_redirect)
    client_class: Any = DefaultAioHttpClient
    if endpoint.vendor in _LEGACY_HTTPX_VENDORS:
        from httpx import AsyncClient as client_class
    return client_class(
        timeout=(_CONNECT_TIMEOUT, *[max(timeout, _MIN_READ_TIMEOUT)] * 3),  # then read, write and pool
        verify=(endpoint.url or "").startswith("http://") or create_ssl_context(),
        follow_redirects=endpoint.vendor == "google",
        mounts={str(httpx2.URL(scheme="all", host=httpx2.URL(endpoint.address or "").host)): None}
        if endpoint.is_loopback
        else {},
        event_hooks={"request": request_hooks, "response": response_hooks},
    )


def read_key(variable: str) -> str:
    key = os.environ.get(variable, "").strip()
    if not (key.isascii() and key.isprintable()):
        raise JudgeUnusable(f"{variable} holds a character that no key has: copy the key again.")
    return key


def _create_key_hook(variable: str) -> Callable[[httpx2.Request], Awaitable[None]]:
    """OpenAI's client adds headers from OPENAI_* variables, which must not reach another server."""
    key = read_key(variable)

    async def send_only_key(request: httpx2.Request) -> None:
        allowed_headers = _PLAIN_HEADERS | {b"authorization"} if request.url.userinfo else _PLAIN_HEADERS
        request.headers = httpx2.Headers([pair for pair in request.headers.raw if pair[0].lower() in allowed_headers])
        if key:
            request.headers["authorization"] = f"Bearer {key}"

    return send_only_key


async def _remove_url_credentials(request: httpx2.Request) -> None:
    """By now a user and password in the URL have become a header, and aiohttp refuses to have both."""
    if request.url.userinfo:
        request.url = request.url.copy_with(userinfo=b"")


async def _buffer_body(request: httpx2.Request) -> None:
    """Otherwise aiohttp sends a redirected request in chunks, and gives even a GET a body."""
    await request.aread()


async def _restore_error_status(response: httpx2.Response) -> None:
    """OpenRouter can send an error with status 200, and pydantic-ai then drops its `metadata`."""
    if response.status_code == 200 and b'"error"' in await response.aread():
        with suppress(ValueError, LookupError, TypeError):
            if 400 <= (status := response.json()["error"]["code"]) < 600:
                response.status_code = status


async def _block_cross_host_redirect(response: httpx2.Response) -> None:
    """A redirect carries the document and the key, so it must stay on the same host or within Google's APIs."""
    if response.has_redirect_location:
        source = response.request.url
        target = source.join(response.headers["location"])
        is_google = all(url.host.endswith(".googleapis.com") for url in (source, target))
        if not ((is_google or target.host == source.host) and target.scheme in (source.scheme, "https")):
            del response.headers["location"]
