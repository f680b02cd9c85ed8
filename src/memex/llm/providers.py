"""The three protocols: where each is served, and how to tell which one is meant."""

import re
from dataclasses import dataclass
from enum import StrEnum
from urllib.parse import SplitResult

OLLAMA_PORT = 11434


class Provider(StrEnum):
    OPENAI = "openai"
    OLLAMA = "ollama"
    ANTHROPIC = "anthropic"


@dataclass(frozen=True, slots=True)
class Conventions:
    default_url: str
    own_host: str  # Where a key is sure to be needed.
    url_variable: str
    key_variable: str


CONVENTIONS = {
    Provider.OPENAI: Conventions(
        "https://api.openai.com/v1", "api.openai.com", "OPENAI_BASE_URL", "OPENAI_API_KEY"
    ),
    Provider.OLLAMA: Conventions(
        f"http://127.0.0.1:{OLLAMA_PORT}", "ollama.com", "OLLAMA_HOST", "OLLAMA_API_KEY"
    ),
    Provider.ANTHROPIC: Conventions(
        "https://api.anthropic.com", "api.anthropic.com", "ANTHROPIC_BASE_URL", "ANTHROPIC_API_KEY"
    ),
}

_TELLING_NAMES = {
    Provider.OLLAMA: re.compile(r"[^:]+:(?:latest|\d+(?:\.\d+)?[bm]\b)", re.IGNORECASE),
    Provider.ANTHROPIC: re.compile(r"claude-"),
    Provider.OPENAI: re.compile(r"gpt-\d|chatgpt-|o\d(?:-|$)|ft:gpt-"),
}


def provider_of_name(name: str) -> Provider | None:
    return next((provider for provider, form in _TELLING_NAMES.items() if form.match(name)), None)


def provider_at(address: SplitResult) -> Provider | None:
    path = address.path.rstrip("/")
    if path.endswith("/messages") or address.hostname == CONVENTIONS[Provider.ANTHROPIC].own_host:
        return Provider.ANTHROPIC
    if path.endswith(("/v1", "/chat/completions")):
        return Provider.OPENAI
    if path.endswith("/api/chat") or address.port == OLLAMA_PORT:
        return Provider.OLLAMA
    owners = (owner for owner, usual in CONVENTIONS.items() if usual.own_host == address.hostname)
    return next(owners, None)


def chat_path(provider: Provider, base: str) -> str:
    """The path to post to, whether `base` is a server's root, its API's root or that very path."""
    base = base.rstrip("/")
    match provider:
        case Provider.OPENAI:
            return (base or "/v1").removesuffix("/chat/completions") + "/chat/completions"
        case Provider.OLLAMA:
            return re.sub(r"/(?:v1|api|api/chat)$", "", base) + "/api/chat"
        case Provider.ANTHROPIC:
            return re.sub(r"/v1(?:/messages)?$", "", base) + "/v1/messages"
