"""The way out: direct, or through the proxy that the environment names."""

import socket
import ssl
import threading
import urllib.request
from collections.abc import Sequence
from contextlib import suppress

import httpx

from memex.errors import FetchError
from memex.fetch.web.addresses import Resolver, is_loopback

# A deadline shuts down the connection that it saw opened, so none may be reused.
_NO_REUSE = httpx.Limits(max_connections=None, max_keepalive_connections=0)


class EnvironmentTransport(httpx.BaseTransport):
    """Honours `HTTP_PROXY`, `HTTPS_PROXY`, `ALL_PROXY` and `NO_PROXY`, but never for loopback."""

    def __init__(self, resolve: Resolver) -> None:
        self._resolve = resolve
        self._transports: dict[str | None, httpx.HTTPTransport] = {}
        self._certificates: ssl.SSLContext | None = None
        self._lock = threading.Lock()

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        proxy = _proxy_for(request.url)
        with self._lock:
            if proxy not in self._transports:
                self._transports[proxy] = self._open(proxy)
        transport = self._transports[proxy]
        if proxy:  # It looks the name up itself.
            return transport.handle_request(request)
        return _send_to(self._resolve(request.url.raw_host.decode()), request, transport)

    def close(self) -> None:
        for transport in self._transports.values():
            transport.close()

    def _open(self, proxy: str | None) -> httpx.HTTPTransport:
        try:
            self._certificates = self._certificates or httpx.create_ssl_context()
        except OSError as error:
            raise FetchError(
                "The trusted certificates cannot be loaded.",
                "Check SSL_CERT_FILE and SSL_CERT_DIR, or unset them.",
            ) from error
        try:
            return httpx.HTTPTransport(verify=self._certificates, proxy=proxy, limits=_NO_REUSE)
        except (ImportError, ValueError, httpx.InvalidURL) as error:
            # The proxy's address may hold a password, so it is not shown.
            raise FetchError(
                "The proxy that the environment names cannot be used.",
                "Check HTTP_PROXY, HTTPS_PROXY and ALL_PROXY. SOCKS needs `httpx[socks]`.",
            ) from error


def _send_to(
    addresses: Sequence[str], request: httpx.Request, transport: httpx.BaseTransport
) -> httpx.Response:
    """Connect to the first of these that answers, so that no other look-up has a say."""

    def send(address: str) -> httpx.Response:
        # The Host header and the name that the certificate must bear stay those of the URL.
        pinned = httpx.Request(
            request.method,
            request.url.copy_with(host=address),
            headers=request.headers,
            stream=request.stream,
            extensions={**request.extensions, "sni_hostname": request.url.raw_host.decode()},
        )
        return transport.handle_request(pinned)

    if not addresses:
        raise socket.gaierror
    for address in addresses[:-1]:
        with suppress(httpx.ConnectError):
            return send(address)
    return send(addresses[-1])


def _proxy_for(url: httpx.URL) -> str | None:
    proxies = urllib.request.getproxies()
    proxy = proxies.get(url.scheme) or proxies.get("all")
    if not proxy or is_loopback(url.host) or urllib.request.proxy_bypass(url.netloc.decode()):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"
