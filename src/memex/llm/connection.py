"""Posting JSON to a model's server, within a time and a size."""

import json
import time
from collections.abc import Mapping
from dataclasses import dataclass

import httpx

from memex.errors import ModelError
from memex.limits import MEGABYTE, variable
from memex.llm.endpoint import Endpoint
from memex.llm.failures import CHECK_ADDRESS, fit_to_show

_MAX_REPLY_MB = 2
_CONNECT_SECONDS = 15
_LONGEST_TIMEOUT = 86_400  # Sockets overflow on a huge one.


class DroppedError(ModelError):
    """The connection broke before the reply was whole, which another try may mend."""


@dataclass(frozen=True, slots=True)
class Reply:
    status: int
    headers: Mapping[str, str]
    content: object  # Decoded JSON, or else the text.


class Connection:
    def __init__(self, endpoint: Endpoint, transport: httpx.BaseTransport | None) -> None:
        self._endpoint = endpoint
        self._seconds = min(endpoint.limits.model_timeout, _LONGEST_TIMEOUT)
        self._owns_transport = transport is None
        timeout = httpx.Timeout(self._seconds, connect=min(self._seconds, _CONNECT_SECONDS))
        try:
            if transport is None and endpoint.is_local:
                # Given a transport, httpx uses no proxy. Plain HTTP need not load certificates.
                transport = httpx.HTTPTransport(verify=endpoint.url.startswith("https"))
            self._client = httpx.Client(
                transport=transport, timeout=timeout, follow_redirects=False
            )
        except (ImportError, OSError, ValueError, httpx.InvalidURL) as error:
            # A proxy's address may hold a password, so the cause is not shown.
            raise ModelError(
                "The proxy or the certificates that the environment names cannot be used.",
                "Check HTTPS_PROXY, ALL_PROXY and SSL_CERT_FILE. SOCKS needs `httpx[socks]`.",
            ) from error

    def close(self) -> None:
        if self._owns_transport:
            self._client.close()

    def post(self, headers: Mapping[str, str], body: object) -> Reply:
        label = self._endpoint.label
        try:
            return self._exchange(headers, body)
        except (httpx.ReadTimeout, httpx.WriteTimeout, TimeoutError) as error:
            raise ModelError(
                f"{label} did not answer within {self._seconds:g} s.",
                f"Raise {variable('model_timeout')}, or choose a faster model.",
            ) from error
        except (httpx.ReadError, httpx.WriteError, httpx.RemoteProtocolError) as error:
            raise DroppedError(f"{label} broke off its reply.", "Try again later.") from error
        except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
            reason = fit_to_show(self._endpoint, str(error)) or "the connection failed"
            raise ModelError(
                f"{label} could not be reached: {reason}.",
                "Check that the server is running, and its address (--model-url).",
            ) from error

    def _exchange(self, headers: Mapping[str, str], body: object) -> Reply:
        content = json.dumps(body, ensure_ascii=False, separators=(",", ":")).encode()
        # A compressed reply could swell far past the limit in a single chunk.
        headers = {**headers, "Content-Type": "application/json", "Accept-Encoding": "identity"}
        deadline = time.monotonic() + self._seconds
        data = bytearray()
        with self._client.stream(
            "POST", self._endpoint.url, headers=headers, content=content
        ) as response:
            for chunk in response.iter_bytes():
                data += chunk
                if len(data) > _MAX_REPLY_MB * MEGABYTE:
                    message = f"{self._endpoint.label} sent more than {_MAX_REPLY_MB} MB."
                    raise ModelError(message, CHECK_ADDRESS)
                if time.monotonic() > deadline:  # httpx's timeout starts again with each byte.
                    raise TimeoutError
        return Reply(response.status_code, response.headers, _decoded(data))


def _decoded(data: bytearray) -> object:
    text = data.decode("utf-8-sig", errors="replace")
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return "" if text.lstrip().startswith("<") else text  # A page of HTML explains nothing.
