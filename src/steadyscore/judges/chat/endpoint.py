"""Parses a judge's name into a provider, a model and a URL."""

import hashlib
import ipaddress
import os
from dataclasses import dataclass, field
from typing import Self
from urllib.parse import urlsplit

from steadyscore.core.errors import InputError
from steadyscore.core.option_names import format_option

EFFORTS = ("none", "minimal", "low", "medium", "high", "xhigh", "max")

KEY_VARIABLES_BY_SERVER = {
    "openai-compatible": "STEADYSCORE_API_KEY",
    "ollama": "OLLAMA_API_KEY",
    "vllm": "VLLM_API_KEY",
}
"""Chat Completions servers that the user chooses, and the one variable that each may be sent."""

_ADDRESS_VARIABLES = {
    "azure": "AZURE_OPENAI_ENDPOINT",
    "google": "GOOGLE_GEMINI_BASE_URL",
    "google-cloud": "GOOGLE_VERTEX_BASE_URL",
}
_OLLAMA_ADDRESS = "http://localhost:11434"


@dataclass(frozen=True, slots=True)
class Endpoint:
    provider: str
    model: str
    effort: str | None = None
    url: str | None = field(default=None, repr=False)
    """None for the provider's own address. It may hold credentials, so show `address` instead."""

    @classmethod
    def parse(cls, name: str, base_url: str | None = None) -> Self:
        """Parse `PROVIDER:MODEL` or `PROVIDER:MODEL@EFFORT`."""
        provider, _, rest = name.strip().partition(":")
        model, effort = _split_effort(rest.strip())
        if not provider or not model:
            raise InputError(f"Unknown judge {name!r}: use local, or PROVIDER:MODEL such as openai:gpt-5.6-luna.")
        provider = provider.lower()
        return cls(provider, model, effort, _resolve_url(provider, base_url))

    @property
    def name(self) -> str:
        return f"{self.provider}:{self.model}" + (f"@{self.effort}" if self.effort else "")

    @property
    def vendor(self) -> str:
        return _get_vendor(self.provider)

    @property
    def address(self) -> str | None:
        """The URL without user, password or query."""
        if self.url is None:
            return None
        parts = urlsplit(self.url)
        return f"{parts.scheme}://{parts.netloc.rpartition('@')[2].lower()}{parts.path}"

    @property
    def is_loopback(self) -> bool:
        host = urlsplit(self.url or "").hostname or ""
        try:
            address = ipaddress.ip_address(host)
        except ValueError:
            return host.rstrip(".").rpartition(".")[2] == "localhost"
        return address.is_loopback or address.is_unspecified

    @property
    def identity(self) -> str:
        if self.url is None:
            return self.name
        query = urlsplit(self.url).query  # can select a deployment, and can contain a key
        digest = f"?{hashlib.sha256(query.encode()).hexdigest()[:8]}" if query else ""
        return f"{self.name} at {self.address}{digest}"


def _get_vendor(provider: str) -> str:
    """Strip the API suffix from `provider`: a vendor's APIs share one protocol and one price list."""
    return provider.removesuffix("-chat").removesuffix("-responses").removesuffix("-decisions").removesuffix("-cloud")


def _split_effort(text: str) -> tuple[str, str | None]:
    model, separator, effort = text.rpartition("@")
    if not separator or not effort.isalpha():  # some model names hold an @, as in claude@20260101 or @cf/meta/llama
        return text, None
    if effort.lower() not in EFFORTS:
        raise InputError(f"Unknown reasoning effort {effort!r}: use one of {', '.join(EFFORTS)}.")
    return model, effort.lower()


def _resolve_url(provider: str, base_url: str | None) -> str | None:
    """Read the provider's URL variable here, instead of in its SDK, so that `identity` includes the URL."""
    vendor = _get_vendor(provider)
    variable = _ADDRESS_VARIABLES.get(provider) or _ADDRESS_VARIABLES.get(
        vendor, f"{vendor.upper().replace('-', '_')}_BASE_URL"
    )
    url = base_url or os.environ.get(variable) or (_OLLAMA_ADDRESS if vendor == "ollama" else None)
    if url is not None:
        return _normalize_api_url(vendor, url.strip(), format_option("base_url") if base_url else variable)
    if provider in KEY_VARIABLES_BY_SERVER or provider == "system-one":
        option = format_option("base_url")
        raise InputError(f"A judge of kind {provider} needs {option}, such as http://127.0.0.1:8080/v1.")
    return None


def _normalize_api_url(vendor: str, url: str, source: str) -> str:
    """Return the prefix of `url` that the vendor's client expects. `source` names the setting in errors."""
    try:
        parts = urlsplit(url)
        is_valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and url.isprintable()
    except ValueError:
        is_valid = False
    if not is_valid:
        raise InputError(f"{source} must be an http:// or https:// address, such as http://127.0.0.1:8080/v1.")
    path = parts.path.rstrip("/").removesuffix("/chat/completions")
    if vendor in ("anthropic", "google"):  # their clients add the version
        path = path.removesuffix("/v1").removesuffix("/v1beta").removesuffix("/v1beta1")
    elif vendor in ("ollama", "vllm"):
        path = path or "/v1"
    return parts._replace(path=path, fragment="").geturl()
