"""What is stored, what is refused, and that nothing is lost when a run ends early."""

import errno
import shutil

import numpy as np
import pytest
import zarr
from zarr.storage import LocalStore, MemoryStore, ZipStore

import gridwave
from gridwave.blocks import cache, distance, solver, tasks, tours
from tests.blocks.helpers import Watched, contents, porous, solve, spiral, stop_after

GRID = spiral(9)
FIELD = gridwave.distance(GRID, (0, 0))


def run(out, passable=GRID, sources=(0, 0), **options):
    return solve(passable, sources, out, **{"chunks": 5, "workers": 1, **options})


def interrupted(out, tasks=9):
    with pytest.raises(KeyboardInterrupt):
        run(out, progress=stop_after(tasks))
    return out


def is_complete(out):
    return zarr.open_array(out, mode="r").attrs["gridwave"]["complete"]


def assert_resumes(out):
    assert not is_complete(out)
    np.testing.assert_array_equal(run(out).field[...], FIELD)
    assert is_complete(out)
    assert sorted(contents(out)) == ["c/0/0", "c/0/1", "c/1/0", "c/1/1", "zarr.json"]


def test_the_attributes(tmp_path):
    field = run(tmp_path, limit=7.5).field
    record = dict(field.attrs["gridwave"])
    assert {name: len(digest) for name, digest in record.pop("input").items()} == {
        "passable": 64,
        "sources": 64,
    }
    assert record == {
        "format": 3,
        "method": "grid",
        "unit": None,
        "complete": True,
        "parameters": {
            "extras": [],
            "connectivity": 1,
            "cut_corners": True,
            "periodic": [False, False],
            "limit": 7,
        },
        "summary": {"reached": 8, "farthest": 7, "farthest_cell": [0, 7]},
    }
    assert (field.fill_value, field.chunks) == (-1, (5, 5))


def test_blocks_that_the_wave_never_enters_are_not_written():
    passable = np.ones((4, 12), bool)
    passable[:, 4] = False
    store, keys = Watched(MemoryStore()), []
    store.watch = keys.append
    run(store, passable, chunks=4)
    chunks = [key for key in keys if key.startswith(("c/", "gridwave-work/rims"))]
    assert chunks == ["gridwave-work/rims/0", "c/0/0"]


def test_progress_only_advances_and_ends_full(tmp_path):
    calls = []
    run(tmp_path, progress=lambda *call: calls.append(call))
    done, total = np.transpose(calls)
    assert (np.diff(done) >= 0).all()
    assert (done <= total).all()
    assert done[-1] == total[-1] > 12


def test_a_run_resumes_wherever_it_was_interrupted(tmp_path):
    outcome = run(tmp_path / "whole")
    for count in range(5, outcome.visits + 9, 2):
        assert_resumes(interrupted(tmp_path / str(count), count))


def test_a_resumed_run_starts_from_the_stored_rims(tmp_path):
    whole = run(tmp_path / "whole")
    resumed = run(interrupted(tmp_path / "out", 4 + whole.visits), chunks=None)
    assert (whole.resumed, resumed.resumed) == (False, True)
    assert resumed.visits == 4 < whole.visits


def test_a_complete_field_is_returned_as_it_is(tmp_path):
    first, before = run(tmp_path), contents(tmp_path)
    again = run(tmp_path, sources=FIELD == 0)
    assert (again.visits, again.summary) == (0, first.summary)
    assert contents(tmp_path) == before


@pytest.mark.parametrize("full_at", ["owner", "cells/1", "rims/3", "c/1/0"])
def test_a_full_disk(tmp_path, full_at):
    def watch(key):
        if key.endswith(full_at):
            raise OSError(errno.ENOSPC, "No space left on device")

    store = Watched(LocalStore(tmp_path))
    store.watch = watch
    with pytest.raises(ValueError, match=r"unfinished: No space left on device.*resume"):
        run(store)
    if full_at in ("owner", "cells/1"):
        assert not contents(tmp_path)
    else:
        assert_resumes(tmp_path)


def test_a_task_that_is_run_again_after_it_wrote_loses_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr(solver, "ATTEMPTS", 1)
    for module, name in ((tours, "tour"), (tasks, "write")):
        task = getattr(module, name)
        monkeypatch.setattr(module, name, lambda *args, task=task: (task(*args), task(*args))[1])
    passable = spiral(31)
    passable[3, 20] = True
    np.testing.assert_array_equal(
        run(tmp_path, passable, chunks=16).field[...], gridwave.distance(passable, (0, 0))
    )


def test_a_wave_that_crosses_often_is_not_stored_at_each_crossing():
    store, keys = Watched(MemoryStore()), []
    store.watch = keys.append
    outcome = run(store, spiral(201), chunks=101)
    assert outcome.visits > 200 > 4 * sum("rims/" in key for key in keys)


def test_a_late_write_of_an_old_rim_is_mended(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "MAX_BYTES", 0)  # as on another worker
    rim, old = tmp_path / "out/gridwave-work/rims/0", []
    last_visit = 4 + run(tmp_path / "whole").visits

    def meddle(done, _):
        if done == 5:
            old.append(rim.read_bytes())
        if done == last_visit:
            rim.write_bytes(old[0])

    outcome = run(tmp_path / "out", progress=meddle)
    np.testing.assert_array_equal(outcome.field[...], FIELD)
    assert outcome.visits > last_visit - 4


def test_a_store_that_loses_writes_never_gives_a_complete_field(tmp_path):
    def forget(*_):
        (tmp_path / "gridwave-work/rims/3").unlink(missing_ok=True)

    with pytest.raises(ValueError, match="does not give back"):
        run(tmp_path, np.ones((9, 9), bool), progress=forget)
    assert not is_complete(tmp_path)


@pytest.mark.parametrize("keep", [0, 20])
def test_a_torn_scratch_file_is_named_and_can_be_deleted(tmp_path, keep):
    rim = interrupted(tmp_path) / "gridwave-work/rims/1"
    rim.write_bytes(rim.read_bytes()[:keep])
    with pytest.raises(ValueError, match="has lost rims/1, or holds it damaged: delete that folder"):
        run(tmp_path)
    shutil.rmtree(tmp_path / "gridwave-work")
    assert_resumes(tmp_path)


def test_labels_are_added_to_a_field_and_then_kept(tmp_path):
    towns, sources = {"labels": None}, [[0, 0], [4, 2]]
    steps = run(tmp_path, sources=sources).field[...]
    with pytest.raises(KeyboardInterrupt):
        run(tmp_path, sources=sources, progress=stop_after(20), **towns)
    outcome = run(tmp_path, sources=sources, **towns)
    np.testing.assert_array_equal(outcome.field[...], steps)
    np.testing.assert_array_equal(outcome.labels[...], gridwave.Map(GRID).spread(sources).labels)
    before = contents(tmp_path)
    assert run(tmp_path, sources=sources).visits == run(tmp_path, sources=sources, **towns).visits == 0
    with pytest.raises(ValueError, match="made from other labels"):
        run(tmp_path, sources=sources[::-1], **towns)
    assert contents(tmp_path) == before


def test_what_a_kill_leaves_is_cleared(tmp_path):
    (tmp_path / "gridwave-work").mkdir()
    (tmp_path / "zarr.0a1b.partial").write_text("{")
    (interrupted(tmp_path) / "c/0").mkdir(parents=True)
    (tmp_path / "c/0/0.0a1b.partial").touch()
    assert_resumes(tmp_path)


def newer_format(path):
    field = run(path).field
    field.attrs["gridwave"] = {**field.attrs["gridwave"], "format": 99}


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda path: zarr.create_array(path, data=FIELD), "not a field"),
        (lambda path: zarr.create_array(path, data=FIELD, zarr_format=2), "not a field"),
        (lambda path: zarr.create_array(path, data=FIELD, attributes={"gridwave": 1}), "not a field"),
        (lambda path: zarr.create_group(path), "not a field"),
        (lambda path: path.mkdir() or (path / "notes.txt").write_text("mine"), "not a field"),
        (lambda path: path.mkdir() or (path / "zarr.json").write_text("{"), "not a field"),
        (lambda path: path.write_text("mine"), "is a file"),
        (newer_format, "format 99"),
    ],
)
def test_somebody_elses_output_is_left_untouched(tmp_path, make, message):
    make(tmp_path / "out")
    before = contents(tmp_path)
    with pytest.raises(ValueError, match=message):
        run(tmp_path / "out")
    assert contents(tmp_path) == before


@pytest.mark.parametrize("make", [run, interrupted])
def test_a_field_of_other_parameters_or_input_is_left_untouched(tmp_path, make):
    make(tmp_path)
    before = contents(tmp_path)
    other = GRID.copy()
    other[7, 7] = True
    for options, message in [
        ({"connectivity": 2}, "connectivity 1, not 2"),
        ({"periodic": True}, "periodic"),
        ({"limit": 3}, "limit None, not 3"),
        ({"dtype": np.int64}, "dtype int32, not int64"),
        ({"chunks": 4}, "chunks"),
        ({"passable": GRID[:8]}, "shape"),
        ({"passable": other}, "another mask"),
        ({"sources": (0, 1)}, "other sources"),
    ]:
        with pytest.raises(ValueError, match=message):
            run(tmp_path, **options)
        assert contents(tmp_path) == before


def test_an_input_that_changes_between_two_readings(tmp_path):
    shutil.rmtree(interrupted(tmp_path) / "gridwave-work")
    passable = GRID.copy()

    def meddle(done, _):
        passable[7, 7] = done > 4

    with pytest.raises(ValueError, match="changed during the run"):
        run(tmp_path, passable, progress=meddle)
    assert_resumes(tmp_path)


def test_a_damaged_input(tmp_path):
    passable = zarr.create_array(tmp_path / "mask", data=GRID, chunks=(5, 5))
    (tmp_path / "mask/c/1/0").write_bytes(b"torn")
    with pytest.raises(ValueError, match=r"cannot read the input in the block that starts at \(5, 0\)"):
        run(tmp_path / "out", passable)
    assert not (tmp_path / "out").exists()


def test_a_second_run_on_a_folder_is_refused(tmp_path):
    refused = []

    def intrude(done, _):
        if done == 7:
            with pytest.raises(ValueError, match="another run is writing") as caught:
                run(tmp_path)
            refused.append(caught)

    np.testing.assert_array_equal(run(tmp_path, progress=intrude).field[...], FIELD)
    assert refused


@pytest.mark.parametrize("finishes", [True, False])
def test_a_second_run_on_a_store_without_locks_takes_over(finishes):
    store = MemoryStore()
    with pytest.raises(ValueError, match=r"(no other|another) run"):
        run(store, progress=lambda done, _: done == 7 and (run if finishes else interrupted)(store))
    assert is_complete(store) == finishes
    np.testing.assert_array_equal(run(store).field[...], FIELD)


def test_a_field_inside_a_group(tmp_path):
    group = zarr.create_group(tmp_path)
    passable = group.create_array("mask", data=porous((6, 6)), chunks=(4, 4))
    distance(passable, (0, 0), group.store_path / "steps")
    np.testing.assert_array_equal(group["steps"][...], gridwave.distance(passable[...], (0, 0)))


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"sources": (1, 0)}, ValueError, r"source \(1, 0\) is blocked"),
        ({"sources": (0, 9)}, ValueError, "outside"),
        ({"sources": GRID[:5]}, ValueError, "sources has shape"),
        ({"sources": zarr.zeros((9, 9), dtype="u1")}, ValueError, "sources != 0"),
        ({"sources": np.nonzero(GRID)}, TypeError, "argwhere"),
        ({"passable": zarr.ones((9, 9))}, TypeError, "booleans or integers"),
        ({"passable": np.True_}, ValueError, "at least one axis"),
        ({"connectivity": 3}, ValueError, "connectivity"),
        ({"limit": -1}, ValueError, "limit"),
        ({"dtype": np.uint16}, TypeError, "signed"),
        ({"chunks": 0}, ValueError, "at least 1"),
        ({"chunks": (1, 2, 3)}, ValueError, "one for each of 2 axes"),
        ({"progress": True}, TypeError, "progress"),
        ({"client": object(), "workers": None}, TypeError, "distributed.Client"),
    ],
)
def test_bad_arguments_leave_nothing(tmp_path, options, error, message):
    with pytest.raises(error, match=message):
        run(tmp_path / "out", **options)
    assert not list(tmp_path.iterdir())


def test_outputs_that_cannot_serve(tmp_path):
    with pytest.raises(TypeError, match="a path or a Zarr store"):
        run(np.empty((9, 9), int))
    with pytest.raises(ValueError, match="read-only"):
        run(MemoryStore(read_only=True))
    with pytest.raises(ValueError, match="list and delete"):
        run(ZipStore(tmp_path / "out.zip", mode="w"))
