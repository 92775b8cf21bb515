"""Fixtures for the tests that run `gridwave distance` and `gridwave path`, each in a folder of its own."""

import json

import numpy as np
import pytest


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def room():
    """A wall with a door at its foot, and one cell that is shut in. It is saved as room.npy."""
    room = np.array([[1, 1, 0, 1, 1, 0, 1], [1, 1, 0, 1, 1, 0, 0], [1, 1, 1, 1, 1, 1, 1]], bool)
    np.save("room.npy", room)
    return room


@pytest.fixture
def facts(invoke):
    """Run a command line, and give its JSON summary."""

    def facts(line, *more, status=0):
        result = invoke(*line.split(), *more, "--json")
        assert result.exit_code == status, result.stderr
        return json.loads(result.stdout)

    return facts


@pytest.fixture
def route(facts):
    """Run `gridwave path`, and give the JSON of its last route."""
    return lambda line, *more, **status: facts(f"path {line}", *more, **status)["routes"][-1]


@pytest.fixture
def refusal(invoke, tmp_path):
    """Run a command line that must be refused without a trace, and give its message."""

    def refusal(line):
        before = sorted(tmp_path.rglob("*"))
        result = invoke(*line.split())
        assert (result.exit_code, result.stdout) == (2, "")
        assert sorted(tmp_path.rglob("*")) == before
        return result.stderr

    return refusal
