import json
import os
import subprocess
import sys

import pytest
from memexes import PROJECT


@pytest.mark.skipif(os.name != "posix", reason="needs fork and signals")
def test_nothing_is_lost_when_commands_are_killed_among_others():
    command = [sys.executable, PROJECT / "benchmarks/crashes.py", "trials", "--rounds", "5"]
    report = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout)
    assert report["faults"] == []
    assert report["kills"]["in the commit"]
