import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def examples():
    return Path(__file__).parents[2] / "examples"


@pytest.fixture
def command(tmp_path, monkeypatch):
    """Runs the installed command in a new folder, and returns what it prints."""
    monkeypatch.chdir(tmp_path)
    program = Path(sys.executable).with_name("gramina")
    return lambda *arguments: subprocess.check_output([program, *arguments], text=True)
