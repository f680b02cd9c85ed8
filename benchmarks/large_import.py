"""Import a long list from servers on loopback, and report pace, memory, failures and the audit.

    python benchmarks/large_import.py NEW_DIR --items 1000 --troubled

The articles are invented, and share their subjects as real ones do: a few are named very often.
With --troubled the servers are slow and flaky, and a third of the links are dead.
"""

import argparse
import json
import random
import resource
import threading
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import pairwise
from pathlib import Path

from memex import Limits, Memex
from memex.caching import collect_garbage_seldom

HOSTS = 8
TIMEOUT = 5
DEATHS = ["404"] * 10 + ["410", "403", "500", "wall", "loop", "cut", "hang", "hang up"]
SYLLABLES = "bar cor dan fel gar hal jor kel lan mor nor pal ren sal tor val wen".split()
GIVEN = "Anna Boris Clara David Elena Frank Grace Henry Irene James Karen Louis Maria Peter".split()
KINDS = "Institute Protocol Observatory Foundation Engine Survey".split()
NOUNS = (
    "harbour river turbine ledger orchard railway glacier archive furnace bridge vaccine telescope "
    "forest market canal library reactor quarry satellite estuary factory compiler"
).split()
SENTENCES = [
    "{person} visited the {thing} to study how the {a} affects the {b} near the {c}.",
    "The {thing} published a report on the {a}, which compared {n} records from the {b}.",
    "According to {person}, the {a} needs a new {b} before the {c} can be repaired.",
    "Few people had looked at the {a} since the {b} was moved away from the old {c}.",
    "Engineers said that the {a} and the {b} would share {n} workers with the {c}.",
]


def name(chance: random.Random) -> tuple[int, str]:
    rank = int(200_000 ** chance.random())
    digits = (rank // len(SYLLABLES) ** place % len(SYLLABLES) for place in range(4))
    return rank, "".join(SYLLABLES[digit] for digit in digits).title()


def article(number: int) -> str:
    chance = random.Random(number)
    people = [f"{GIVEN[n % len(GIVEN)]} {word}" for n, word in map(name, [chance] * 2)]
    things = [f"{word} {KINDS[n % len(KINDS)]}" for n, word in map(name, [chance] * 3)]

    def sentence() -> str:
        a, b, c = chance.sample(NOUNS, 3)
        named = {"person": chance.choice(people), "thing": chance.choice(things)}
        return chance.choice(SENTENCES).format(a=a, b=b, c=c, n=chance.randrange(9, 999), **named)

    title = f"Notes on the {chance.choice(NOUNS)}, part {number}"
    body = "".join(f"<p>{' '.join(sentence() for _ in range(4))}</p>" for _ in range(8))
    return f"<html><title>{title}</title><body><article>{body}</article></body></html>"


class Handler(BaseHTTPRequestHandler):
    tries: Counter[str] = Counter()  # noqa: RUF012 - shared by every request on purpose.

    def do_GET(self) -> None:
        _, mood, number = self.path.split("/")
        chance = random.Random(self.path)
        self.tries[self.path] += 1
        fate = "200"
        if mood == "troubled":
            time.sleep(chance.expovariate(1 / 0.3))
            if int(number) % 3 == 2:
                fate = chance.choice(DEATHS)
            elif self.tries[self.path] == 1 and chance.random() < 0.15:
                fate = chance.choice(["502", "cut", "hang up", "429"])
        with suppress(ConnectionError):
            self.answer(fate, article(int(number)).encode())

    def answer(self, fate: str, body: bytes) -> None:
        if fate.startswith("hang"):
            time.sleep(TIMEOUT + 1 if fate == "hang" else 0)
            return
        if fate == "wall":
            body = b"<html><body><p>Please log in to continue reading.</p></body></html>"
        self.send_response(int(fate) if fate.isdigit() else 302 if fate == "loop" else 200)
        if fate in ("429", "loop"):
            self.send_header(*(("Retry-After", "1") if fate == "429" else ("Location", self.path)))
        self.send_header("Content-Type", "text/html")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[:100] if fate == "cut" else body)

    def log_message(self, format: str, *args: object) -> None:
        """Keep the access log out of the report."""


def start_servers() -> list[int]:
    servers = [ThreadingHTTPServer(("127.0.0.1", 0), Handler) for _ in range(HOSTS)]
    for server in servers:
        threading.Thread(target=server.serve_forever, daemon=True).start()
    return [server.server_port for server in servers]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", type=Path, metavar="NEW_DIR")
    parser.add_argument("--items", type=int, default=1000)
    parser.add_argument("--troubled", action="store_true")
    arguments = parser.parse_args()
    tenths: dict[int, tuple[float, float, int]] = {}

    def note(done: int, total: int) -> None:
        peak_mb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1000
        tenths.setdefault(done * 10 // total, (time.monotonic(), time.process_time(), peak_mb))

    collect_garbage_seldom()  # As the command does.
    memex = Memex(arguments.root, limits=Limits(fetch_timeout=TIMEOUT))
    with ProcessPoolExecutor(1) as elsewhere:
        ports = elsewhere.submit(start_servers).result()
        mood = "troubled" if arguments.troubled else "calm"
        urls = (f"http://127.0.0.1:{ports[n % HOSTS]}/{mood}/{n}" for n in range(arguments.items))
        result = memex.import_sources("\n".join(urls).encode(), model="local", progress=note)
    moments, spent, peaks = zip(*tenths.values(), strict=True)
    report = {
        "saved": result.saved,
        "failed": {group.cause: len(group.urls) for group in result.failures},
        "pages": result.pages_created,
        "seconds_for_each_tenth": [round(b - a, 1) for a, b in pairwise(moments)],
        "writer_cpu_seconds_for_each_tenth": [round(b - a, 1) for a, b in pairwise(spent)],
        "peak_mb_after_each_tenth": peaks[1:],
        "findings": Counter(finding.code for finding in memex.audit().findings),
    }
    print(json.dumps(report, indent=2))


if __name__ == "__main__":
    main()
