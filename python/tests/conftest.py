import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture(scope="session", autouse=True)
def binary(tmp_path_factory):
    """Builds botarena, unless $BOTARENA names it, and lets bots find this Python and the package."""
    if "BOTARENA" not in os.environ:
        os.environ["BOTARENA"] = str(tmp_path_factory.mktemp("bin") / "botarena")
        subprocess.run(["go", "build", "-o", os.environ["BOTARENA"], "./cmd/botarena"], cwd=ROOT, check=True)
    os.environ["PYTHONPATH"] = str(ROOT / "python")
    os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"


@pytest.fixture
def cli(tmp_path, monkeypatch):
    """Runs botarena in a new folder, and returns all that it printed."""
    monkeypatch.chdir(tmp_path)

    def run(*args, status=0):
        done = subprocess.run([os.environ["BOTARENA"], *args], capture_output=True, text=True, check=False, timeout=120)
        assert done.returncode == status, done.stderr
        return done.stdout + done.stderr

    return run
