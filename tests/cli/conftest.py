"""Runs the command that TILEWRIGHT_COMMAND names (default: build/bin/tilewright)."""

import json
import os
import subprocess
from pathlib import Path

import pytest
import scipy.io

ROOT = Path(__file__).parents[2]


def refuse_constant(name):
    raise AssertionError(f"{name} is not JSON")


class Command:
    path = Path(os.environ.get("TILEWRIGHT_COMMAND", ROOT / "build/bin/tilewright")).resolve()

    def __call__(self, *arguments, status=0, **options):
        options = {
            "stdout": subprocess.PIPE,
            "stderr": subprocess.PIPE,
            "encoding": "utf-8",
        } | options
        words = [word if isinstance(word, bytes) else str(word) for word in arguments]
        done = subprocess.run([self.path, *words], timeout=300, **options)
        assert done.returncode == status, done.stderr
        # A sanitizer's report also ends in status 1, so the message must be the command's own.
        if status != 0 and arguments:
            assert done.stderr.startswith("tilewright: ")
            assert done.stderr.count("\n") == 1, done.stderr
        return done

    def json(self, *arguments, status=0, **options):
        done = self(*arguments, "--json", status=status, **options)
        result = json.loads(done.stdout, parse_constant=refuse_constant)
        assert (result["status"] == "ok") == (status == 0)
        assert done.stderr == (f"tilewright: {result['error']}\n" if status else "")
        return result

    def error(self, *arguments, status=2, **options):
        return self.json(*arguments, status=status, **options)["error"]


@pytest.fixture
def tilewright(tmp_path, monkeypatch):
    """The command, run in an empty folder."""
    monkeypatch.chdir(tmp_path)
    return Command()


@pytest.fixture
def save(tmp_path):
    """Writes an array or a sparse matrix through SciPy, and returns the file's name."""

    def write(name, matrix, symmetry="general"):
        scipy.io.mmwrite(tmp_path / name, matrix, symmetry=symmetry)
        return name

    return write
