"""Which hosts are on the open internet, and which are this machine or its network."""

import ipaddress
import socket
from collections.abc import Callable, Sequence

Resolver = Callable[[str], Sequence[str]]
Address = ipaddress.IPv4Address | ipaddress.IPv6Address

_NAT64 = ipaddress.IPv6Network("64:ff9b::/96")


def resolve_host(host: str) -> list[str]:
    try:
        return [str(info[4][0]) for info in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]
    except (OSError, UnicodeError):
        return []  # The connection will say why; or a proxy knows the name.


class SteadyResolver:
    """Against DNS rebinding: a name may move, but never between public and private addresses.

    So what a check has learnt of a host still holds when the connection is made.
    """

    def __init__(self, resolve: Resolver) -> None:
        self._resolve = resolve
        self._first: dict[str, Sequence[str]] = {}

    def __call__(self, host: str) -> Sequence[str]:
        if literal := _literal(host):
            # A resolver might take an odd spelling of a public address for a name.
            return [str(literal) if ":" not in host and _is_public(literal) else host]
        answer = self._resolve(host)
        first = self._first.setdefault(host, answer)
        return answer if _sides(answer) == _sides(first) else first


def are_public(addresses: Sequence[str]) -> bool:
    return _sides(addresses) == {True}


def is_loopback(host: str) -> bool:
    address = _literal(host)
    return address is not None and (address.is_loopback or address.is_unspecified)


def leads_inward(from_host: str, to_host: str, resolve: Resolver) -> bool:
    """Whether a hop goes from a public host to a private one. Doubt counts against the hop."""
    if from_host == to_host or all(map(_is_public, _addresses(to_host, resolve))):
        return False
    origins = _addresses(from_host, resolve)
    return not origins or any(map(_is_public, origins))


def _sides(addresses: Sequence[str]) -> set[bool]:
    """Whether each is public. A name with no address passes the checks, so it counts as public."""
    return {bool(each and _is_public(each)) for each in map(_literal, addresses)} or {True}


def _addresses(host: str, resolve: Resolver) -> list[Address]:
    if literal := _literal(host):
        return [literal]
    return [address for address in map(_literal, resolve(host)) if address]


def _literal(host: str) -> Address | None:
    """The address that `host` spells, in any form that a resolver accepts, such as `0x7f.1`."""
    host = host.lower().rstrip(".")
    if f".{host}".endswith(".localhost"):
        return ipaddress.IPv4Address("127.0.0.1")
    try:
        if ":" not in host:
            return ipaddress.IPv4Address(socket.inet_aton(host))
        address = ipaddress.IPv6Address(host)
    except (OSError, ValueError):
        return None
    if address in _NAT64:
        return ipaddress.IPv4Address(address.packed[-4:])
    return address.ipv4_mapped or address.sixtofour or address


def _is_public(address: Address) -> bool:
    is_site_local = isinstance(address, ipaddress.IPv6Address) and address.is_site_local
    return address.is_global and not (address.is_multicast or address.is_reserved or is_site_local)
