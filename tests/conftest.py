import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from gridwave.grid._cpu import LEVELS, vector_level

SHARED = Path(__file__).resolve().parents[2] / "shared"


def pytest_configure(config):
    os.environ["LANGUAGE"] = "en"
    os.environ["GRIDWAVE_CACHE"] = str(config.rootpath / "build/judge-cache")
    # A shell's background job ignores Ctrl-C, and a test that sends one would then wait for ever.
    if signal.getsignal(signal.SIGINT) is signal.SIG_IGN:
        signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def shared():
    """The folder of public cases and data beside the checkout. It is other people's work, so optional."""
    if not SHARED.is_dir():
        pytest.skip("there is no ../shared folder")
    return SHARED


@pytest.fixture(params=LEVELS)
def vector(request, monkeypatch):
    """Run a test once at each level of vector instructions that this CPU has."""
    monkeypatch.setenv("GRIDWAVE_VECTOR", request.param)
    if LEVELS[vector_level()] != request.param:
        pytest.skip(f"this CPU has no {request.param}")
    return request.param


@pytest.fixture
def invoke():
    """Run the command in this process. The result has `exit_code`, `stdout` and `stderr`."""
    from click.testing import CliRunner

    from gridwave.cli import gridwave

    def invoke(*args, stdin=None):
        return CliRunner().invoke(gridwave, list(map(str, args)), input=stdin, catch_exceptions=False)

    return invoke


@pytest.fixture
def spawn():
    """Run the command as a process of its own, for what only a real process shows."""

    def spawn(*args, **options):
        command = [sys.executable, "-m", "gridwave", *map(str, args)]
        return subprocess.run(command, **{"capture_output": True, "timeout": 120, **options})

    return spawn
