"""Builds the pydantic-ai provider for an endpoint: its SDK, address and credentials."""

import inspect
import os
import re
from contextlib import AsyncExitStack
from importlib import import_module
from typing import Any
from urllib.parse import parse_qs, urlsplit

from pydantic_ai.providers import Provider, infer_provider, infer_provider_class

from steadyscore.core.errors import JudgeUnusable
from steadyscore.core.option_names import format_option
from steadyscore.judges.chat.endpoint import KEY_VARIABLES_BY_SERVER, Endpoint
from steadyscore.judges.chat.transport import create_http_client, read_key

_SDK_BY_EXTRA = {"anthropic": "anthropic", "bedrock": "boto3", "google": "google.genai"}
_AZURE_PATH = re.compile(r"(?P<prefix>.*?)(?:/openai(?P<deployment>/deployments/[^/]+)?(?:/responses)?)?")
_AZURE_API_VERSION = "2024-10-21"  # the first stable version with structured output


def build_provider(endpoint: Endpoint, timeout: float, cleanup: AsyncExitStack) -> Provider[Any]:
    """`cleanup` closes the provider's connections."""
    _require_extra(endpoint)
    provider = _create_provider(endpoint, timeout, cleanup)
    cleanup.push_async_callback(_close_provider, provider)
    return provider


def _require_extra(endpoint: Endpoint) -> None:
    try:
        if module := _SDK_BY_EXTRA.get(endpoint.vendor):
            import_module(module)
    except ModuleNotFoundError:
        command = f"pip install 'steadyscore[{endpoint.vendor}]'"
        raise JudgeUnusable(f"{endpoint.name} needs its SDK: run `{command}`.") from None


def _create_provider(endpoint: Endpoint, timeout: float, cleanup: AsyncExitStack) -> Provider[Any]:
    def open_http_client() -> Any:
        client = create_http_client(endpoint, timeout)
        cleanup.push_async_callback(client.aclose)
        return client

    if endpoint.provider in KEY_VARIABLES_BY_SERVER:
        from pydantic_ai.providers.openai_compatible import OpenAICompatibleProvider

        return OpenAICompatibleProvider(
            endpoint.provider,
            base_url=str(endpoint.url),
            http_client=open_http_client(),
            profile=lambda _: OpenAICompatibleProvider.model_profile("any"),  # model names are arbitrary here
        )
    if endpoint.provider == "bedrock":
        return _create_bedrock_provider(endpoint, timeout, cleanup)
    if endpoint.provider.startswith("gateway/") and not endpoint.url:
        return infer_provider(endpoint.provider)
    try:
        provider_class = infer_provider_class(endpoint.provider)
    except ValueError:
        raise JudgeUnusable(
            f"Unknown provider {endpoint.provider!r}: use openai, anthropic, google, ollama, openai-compatible "
            "or another that pydantic-ai knows."
        ) from None
    parameters = inspect.signature(provider_class).parameters
    options: dict[str, Any] = {}
    if variables := provider_class.credential_env_vars:
        keyless = "unset" if endpoint.url and endpoint.vendor == "openai" else None  # a proxy may add the key
        options["api_key"] = next(filter(None, map(read_key, variables)), keyless)
        if not options["api_key"]:
            raise JudgeUnusable(f"{endpoint.name} needs {variables[0]} to be set.")
    if "http_client" in parameters and endpoint.vendor != "huggingface":  # which has the parameter, and rejects it
        options["http_client"] = open_http_client()
    if endpoint.url and endpoint.vendor == "azure":
        options = _add_azure_address(endpoint.url, options)
    elif endpoint.url:
        if "base_url" not in parameters:
            option = format_option("base_url")
            raise JudgeUnusable(f"{endpoint.provider} has a fixed address: use openai-compatible with {option}.")
        options["base_url"] = endpoint.url
    return provider_class(**options)


def _add_azure_address(url: str, options: dict[str, Any]) -> dict[str, Any]:
    """The portal shows a resource's URL, a deployment's URL with `api-version`, or the URL of the v1 API."""
    parts = urlsplit(url)
    version = parse_qs(parts.query).get("api-version", [os.environ.get("OPENAI_API_VERSION")])[0]
    path = _AZURE_PATH.fullmatch(parts.path)
    assert path
    root = parts._replace(path=path["prefix"], query="").geturl()
    if path["deployment"]:
        from openai import AsyncAzureOpenAI

        base_url = f"{root}/openai{path['deployment']}"
        return {
            "openai_client": AsyncAzureOpenAI(base_url=base_url, api_version=version or _AZURE_API_VERSION, **options)
        }
    if root.removesuffix("/responses").endswith("/v1") or (parts.hostname or "").endswith(".models.ai.azure.com"):
        return options | {"azure_endpoint": root.removesuffix("/responses")}
    return options | (
        {"azure_endpoint": root, "api_version": version} if version else {"azure_endpoint": f"{root}/openai/v1"}
    )


def _create_bedrock_provider(endpoint: Endpoint, timeout: float, cleanup: AsyncExitStack) -> Provider[Any]:
    """botocore takes its timeout, retries and proxies only when a client is created."""
    import boto3  # type: ignore[import-untyped]
    from botocore.config import Config  # type: ignore[import-untyped]
    from botocore.exceptions import BotoCoreError  # type: ignore[import-untyped]
    from pydantic_ai.providers.bedrock import BedrockProvider

    config = Config(
        read_timeout=timeout, retries={"total_max_attempts": 1}, proxies={} if endpoint.is_loopback else None
    )
    try:
        client = boto3.Session().client("bedrock-runtime", endpoint_url=endpoint.url, config=config)
    except BotoCoreError as error:
        raise JudgeUnusable(f"{endpoint.name} needs AWS_DEFAULT_REGION and AWS credentials: {error}") from None
    cleanup.callback(client.close)
    return BedrockProvider(bedrock_client=client)


async def _close_provider(provider: Provider[Any]) -> None:
    async with provider:  # leaving it is the only public way to close a client that it made
        pass
