"""TLS configuration and connection diagnostics, for model downloads and hosted judges."""

import errno
import os
import socket
import ssl
from collections.abc import Iterator
from pathlib import Path

from steadyscore.core.errors import JudgeUnusable

CA_BUNDLE_VARIABLES = ("REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE")


def create_ssl_context() -> ssl.SSLContext:
    """Trust SSL_CERT_FILE or else the system's certificates, as httpx2 does, and the bundles of other tools too."""
    import httpx2

    variable = "SSL_CERT_FILE"
    try:
        context = httpx2.create_ssl_context()
        for variable in CA_BUNDLE_VARIABLES:
            if (path := os.environ.get(variable)) and path != os.environ.get("SSL_CERT_FILE"):
                context.load_verify_locations(*((None, path) if Path(path).is_dir() else (path,)))
    except OSError as error:
        path = os.environ.get(variable)
        raise JudgeUnusable(f"{variable}={path} is not a readable PEM bundle: {error.strerror}.") from None
    return context


def iter_causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__ or error.__context__


def describe_connection_failure(error: BaseException) -> str | None:
    """Return why no connection was made, or None if `error` has another cause."""
    for cause in iter_causes(error):
        match cause:
            case ssl.SSLCertVerificationError() if message := getattr(cause, "verify_message", None):
                return f"its certificate is not trusted ({message}); set SSL_CERT_FILE to your CA bundle"
            case socket.gaierror():
                return "the host name does not resolve, so this machine is offline or the name is wrong"
            case ConnectionRefusedError():
                return "connection refused"
            case OSError(errno=errno.ENETUNREACH | errno.ENETDOWN | errno.EHOSTUNREACH):
                return "there is no route to the host, so this machine is probably offline"
    return None
