"""A model server on loopback that speaks all three protocols, from a script.

model_server.script(rate_limited(), digest)  # Each in turn, and then the last for good.
wiki.run("save", path, *model_server.options("ollama"))
"""

import json
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Self

from webserver import RawReply, Reply

MODEL = "tiny"
INPUT_TOKENS, OUTPUT_TOKENS = 100, 20  # What each answer is said to have cost.
PATHS = {"openai": "/v1/chat/completions", "ollama": "/api/chat", "anthropic": "/v1/messages"}
PROVIDERS = tuple(PATHS)

_STOPS = {
    "openai": {"finished": "stop", "cut off": "length", "refused": "content_filter"},
    "ollama": {"finished": "stop", "cut off": "length"},
    "anthropic": {"finished": "end_turn", "cut off": "max_tokens", "refused": "refusal"},
}


@dataclass(frozen=True)
class Answer:
    """The model's words, which are sent in the protocol that they were asked for in."""

    text: str
    stop: str = "finished"


@dataclass(frozen=True)
class Call:
    path: str
    headers: Mapping[str, str]  # Names in lower case.
    text: str  # The whole body.

    @property
    def body(self) -> dict[str, Any]:
        return json.loads(self.text)

    @property
    def system(self) -> str:
        return self.body.get("system") or self.body["messages"][0]["content"]

    @property
    def user(self) -> str:
        return self.body["messages"][-1]["content"]


Step = Mapping[str, Any] | str | Answer | Reply | RawReply  # A mapping is a digest.

CUT_OFF = Answer('{"summary": [{"quote": "The', "cut off")
REFUSAL = Answer("", "refused")
HANG_UP = RawReply([])
SILENCE = RawReply([b""], pause=600)


def failure(status: int, message: str = "It went wrong.", **fields: str) -> Reply:
    """An error that invites a retry at once, so that no test waits."""
    body = json.dumps({"error": {"message": message, **fields}})
    return Reply(body, status, "application/json", {"Retry-After": "0"})


def rate_limited(retry_after: str = "0") -> Reply:
    return Reply("Slow down.", 429, "text/plain", {"Retry-After": retry_after})


class ModelServer:
    def __init__(self) -> None:
        self.calls: list[Call] = []
        self._steps: list[Step | Callable[[Call], Step]] = [failure(404, "No script.")]
        self._lock = threading.Lock()
        self._closing = threading.Event()
        serve = self._serve

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self) -> None:
                with suppress(ConnectionError):  # A client may rightly hang up early.
                    serve(self)

            def log_message(self, format: str, *args: object) -> None:
                """Keep the access log out of the test output."""

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self) -> Self:
        threading.Thread(target=self._server.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._closing.set()
        self._server.shutdown()
        self._server.server_close()

    def script(self, *steps: Step | Callable[[Call], Step]) -> None:
        with self._lock:
            self._steps = list(steps)

    def options(self, provider: str = "openai") -> list[str]:
        return ["--model", f"{provider}:{MODEL}", "--model-url", self.url]

    def _next_reply(self, call: Call) -> Reply | RawReply:
        with self._lock:
            self.calls.append(call)
            step = self._steps.pop(0) if len(self._steps) > 1 else self._steps[0]
        step = step(call) if callable(step) else step
        if isinstance(step, Reply | RawReply):
            return step
        provider = next((name for name, path in PATHS.items() if call.path.endswith(path)), None)
        if provider is None:
            return failure(404, "No such path.")
        if not isinstance(step, Answer):
            step = Answer(step if isinstance(step, str) else json.dumps(step))
        return Reply(json.dumps(_envelope(provider, step)), content_type="application/json")

    def _serve(self, handler: BaseHTTPRequestHandler) -> None:
        headers = {name.lower(): value for name, value in handler.headers.items()}
        text = handler.rfile.read(int(headers["content-length"])).decode()
        reply = self._next_reply(Call(handler.path, headers, text))
        if isinstance(reply, RawReply):
            for chunk in reply.chunks:
                handler.wfile.write(chunk)
                if self._closing.wait(reply.pause):
                    break
            return
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        handler.send_response(reply.status)
        usual = {"Content-Type": reply.content_type, "Content-Length": len(body)}
        for name, value in {**usual, **reply.headers}.items():
            handler.send_header(name, str(value))
        handler.end_headers()
        handler.wfile.write(body)


def _envelope(provider: str, answer: Answer) -> dict[str, Any]:
    stop = _STOPS[provider][answer.stop]
    message = {"role": "assistant", "content": answer.text}
    if provider == "openai":
        usage = {"prompt_tokens": INPUT_TOKENS, "completion_tokens": OUTPUT_TOKENS}
        return {"choices": [{"message": message, "finish_reason": stop}], "usage": usage}
    if provider == "ollama":
        counts = {"prompt_eval_count": INPUT_TOKENS, "eval_count": OUTPUT_TOKENS}
        return {"message": message, "done": True, "done_reason": stop, **counts}
    content = [{"type": "thinking", "thinking": "{}"}, {"type": "text", "text": answer.text}]
    usage = {"input_tokens": INPUT_TOKENS, "output_tokens": OUTPUT_TOKENS}
    return {"content": content, "stop_reason": stop, "usage": usage}
