"""A running `memex view`."""

import re
import subprocess
from contextlib import contextmanager

from memexes import COMMAND


@contextmanager
def viewing(wiki):
    """The process and its address."""
    command = [*COMMAND, "view", "--port", "0", "--memex", wiki.root]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdout=pipe, stderr=pipe, text=True) as process:
        try:
            yield process, re.search(r"http://\S+", process.stdout.readline())[0]
        finally:
            process.kill()
