"""The way out: direct, or through the proxy that the environment names."""

import ssl
import threading
import urllib.request

import httpx

from memex.errors import FetchError
from memex.fetch.web.addresses import is_loopback

# A deadline shuts down the connection that it saw opened, so none may be reused.
_NO_REUSE = httpx.Limits(max_connections=None, max_keepalive_connections=0)


class EnvironmentTransport(httpx.BaseTransport):
    """Honours `HTTP_PROXY`, `HTTPS_PROXY`, `ALL_PROXY` and `NO_PROXY`, but never for loopback."""

    def __init__(self) -> None:
        self._transports: dict[str | None, httpx.HTTPTransport] = {}
        self._certificates: ssl.SSLContext | None = None
        self._lock = threading.Lock()

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        proxy = _proxy_for(request.url)
        with self._lock:
            if proxy not in self._transports:
                self._transports[proxy] = self._open(proxy)
        return self._transports[proxy].handle_request(request)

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


def _proxy_for(url: httpx.URL) -> str | None:
    proxies = urllib.request.getproxies()
    proxy = proxies.get(url.scheme) or proxies.get("all")
    if not proxy or is_loopback(url.host) or urllib.request.proxy_bypass(url.netloc.decode()):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"
