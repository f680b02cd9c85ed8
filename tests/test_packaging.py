import os
import subprocess
import sys
import zipfile

from memexes import COMMAND, LOVELACE, PROJECT, Wiki


def test_the_wheel_carries_all_that_a_first_save_needs(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=PROJECT, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    wiki = Wiki(tmp_path / "empty")
    wiki.root.mkdir()
    installed = {**os.environ, "PYTHONPATH": str(tmp_path / "site")}

    subprocess.run([*COMMAND, "save", LOVELACE], cwd=wiki.root, env=installed, check=True)

    assert wiki.files()["AGENTS.md"] == (PROJECT / "assets/AGENTS.md").read_bytes()
    assert "pages/ada-lovelace.md" in wiki.files()
