"""What is worth keeping of a chat's new turns."""

from collections.abc import Mapping, Sequence
from os import PathLike
from typing import TYPE_CHECKING, Any

from memex.limits import Limits
from memex.memory.capture.findings import Decision, Failure, Gist, Personal, Rule
from memex.model.chat import Chat, Turn

if TYPE_CHECKING:
    import httpx

    from memex.llm.endpoint import Endpoint

__all__ = ["Decision", "Failure", "Gist", "Personal", "Rule", "gist_of"]


def gist_of(
    chat: Chat,
    turns: Sequence[Turn],
    *,
    digest: Mapping[str, Any] | str | PathLike[str] | bytes | None,
    endpoint: "Endpoint | None",
    transport: "httpx.BaseTransport | None",
    limits: Limits,
) -> Gist:
    return Gist()
