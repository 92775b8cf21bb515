"""Runs on a real cluster: worker processes and a scheduler, all on 127.0.0.1."""

import os
import shutil
import socket
import subprocess
import sys
from functools import partial

import dask.array
import numpy as np
import psutil
import pytest
import tifffile
import zarr
from distributed import Client, LocalCluster
from zarr.storage import LocalStore, MemoryStore, WrapperStore

import gridwave
from gridwave.blocks import distance, runners, travel_time
from tests.blocks.helpers import porous, solve, spiral
from tests.cli.masks.maps import geotiff

GRID = spiral(13)
FIELD = gridwave.distance(GRID, (0, 0))
COST = np.random.default_rng(0).random(GRID.shape)
TIMES = gridwave.travel_time(GRID, (0, 0), cost=COST)


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    local = {
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
        "scheduler_kwargs": {"dashboard": False},
    }
    folder = tmp_path_factory.mktemp("dask")
    with (
        dask.config.set({"distributed.deploy.lost-worker-timeout": "1h"}),  # A restart may be slow.
        LocalCluster(n_workers=2, threads_per_worker=1, local_directory=folder, **local) as cluster,
        Client(cluster, set_as_default=False, timeout=120) as client,
    ):
        yield client


@pytest.fixture
def stored(tmp_path):
    return zarr.create_array(tmp_path / "mask.zarr", data=GRID, chunks=(7, 7))


def test_stored_blocks_never_pass_through_the_driver(client, stored, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # the workers stay where they are
    with monkeypatch.context() as patch:
        patch.delattr(zarr.Array, "__getitem__")
        patch.delattr(zarr.Array, "__setitem__")
        field = distance(zarr.open_array("mask.zarr"), (0, 0), "out.zarr", client=client)
    np.testing.assert_array_equal(field[...], FIELD)


@pytest.mark.parametrize("kind", ["numpy", "dask", "persisted", "zarr in memory"])
def test_arrays_that_are_not_in_a_folder(client, kind, tmp_path):
    passable, sources = porous((6, 7)), np.eye(6, 7, 5, dtype=bool)
    make = {
        "numpy": np.asarray,
        "dask": lambda array: ~dask.array.from_array(~array, chunks=4),
        "persisted": lambda array: client.persist(dask.array.from_array(array, chunks=4)),
        "zarr in memory": lambda array: zarr.array(array, chunks=(4, 4)),
    }[kind]
    rules = {"connectivity": 2, "cut_corners": False}
    field = distance(make(passable), make(sources), tmp_path, client=client, **rules)
    np.testing.assert_array_equal(field[...], gridwave.distance(passable, sources, **rules))


@pytest.mark.filterwarnings("ignore:the cluster .* has no worker")  # Both victims may be restarting.
@pytest.mark.parametrize("is_timed", [False, True])
def test_a_worker_is_killed_after_it_has_written_and_before_it_reports(client, stored, tmp_path, is_timed):
    killed, driver = tmp_path / "killed", os.getpid()

    class Deadly(WrapperStore):
        async def set(self, key, value):
            await self._store.set(key, value)
            if key.endswith("rims/3") and os.getpid() != driver and not killed.exists():
                killed.touch()
                psutil.Process().kill()

    measure = partial(travel_time, cost=dask.array.from_array(COST, chunks=7)) if is_timed else distance
    field = measure(stored, (0, 0), Deadly(LocalStore(tmp_path / "out")), client=client)
    assert killed.exists()
    np.testing.assert_array_equal(field[...], TIMES if is_timed else FIELD)


DRIVER = """
import sys, psutil, zarr, gridwave.blocks
from distributed import Client

address, mask, out = sys.argv[1:]
die = lambda done, total: done == 10 and psutil.Process().kill()
client = Client(address, timeout=120)
gridwave.blocks.distance(zarr.open_array(mask), (0, 0), out, client=client, progress=die)
"""


def test_the_driver_is_killed_and_the_run_resumed(client, stored, tmp_path):
    out = tmp_path / "out"
    command = [sys.executable, "-c", DRIVER, client.scheduler.address, tmp_path / "mask.zarr", out]
    assert subprocess.run(command, timeout=300).returncode != 0
    assert zarr.open_array(out).attrs["gridwave"]["complete"] is False
    assert list(out.glob("gridwave-work/rims/*"))
    field = distance(stored, (0, 0), out, client=client)
    np.testing.assert_array_equal(field[...], FIELD)
    assert field.attrs["gridwave"]["complete"] is True


def test_the_command_joins_a_cluster(client, invoke, tmp_path):
    tifffile.imwrite(tmp_path / "grid.tif", GRID * np.uint8(9), compression="lzw")
    flags = ["--source", "0,0", "--chunks", 7, "--scheduler", client.scheduler.address]
    outputs = ["-o", tmp_path / "out.zarr", "-o", tmp_path / "out.npy"]
    before = client.cluster.scheduler.n_tasks
    result = invoke("distance", tmp_path / "grid.tif", *flags, *outputs)
    assert result.exit_code == 0, result.stderr
    assert client.cluster.scheduler.n_tasks > before
    np.testing.assert_array_equal(zarr.open_array(tmp_path / "out.zarr")[...], FIELD)
    np.testing.assert_array_equal(np.load(tmp_path / "out.npy"), FIELD)


def test_the_command_finds_catchments_over_hills_on_a_cluster(client, invoke, tmp_path):
    geotiff(hills := tmp_path / "a.tif", np.where(GRID, COST, -1), nodata=-1, compress="deflate")
    flags = ["--source", "0,0", "--source", "12,12", "--chunks", 7, "--scheduler", client.scheduler.address]
    outputs = ["-o", tmp_path / "a.zarr", "--nearest", tmp_path / "a.npy"]
    result = invoke("distance", hills, "--elevation", hills, *flags, *outputs)
    assert result.exit_code == 0, result.stderr
    raster = gridwave.read(hills)
    expected = gridwave.Map(raster, elevation=raster).spread([[0, 0], [12, 12]])
    np.testing.assert_array_equal(zarr.open_array(tmp_path / "a.zarr")[...], expected.times)
    np.testing.assert_array_equal(np.load(tmp_path / "a.npy"), expected.labels)


def test_any_angle_on_a_cluster(client, tmp_path):
    ground = gridwave.Map(np.ones((12, 9, 14), bool), spacing=1)
    field = ground.spread((0, 0, 0), store=tmp_path, chunks=(6, 9, 7), client=client)
    np.testing.assert_allclose(field.times[...], np.linalg.norm(np.indices(ground.shape), axis=0), rtol=0.02)


def test_a_cluster_with_no_worker_says_that_it_waits(stored, tmp_path, monkeypatch):
    monkeypatch.setattr(runners, "POLL_SECONDS", 0.05)
    local = {
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
        "scheduler_kwargs": {"dashboard": False},
    }
    notes = []

    def note(text):
        notes.append(text)
        cluster.scale(1)

    monkeypatch.setattr(runners, "notify", note)
    with (
        LocalCluster(
            n_workers=0, processes=False, protocol="tcp", local_directory=tmp_path, **local
        ) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        outcome = solve(stored, (0, 0), tmp_path / "out", client=client)
    assert [text.split(" has ")[1] for text in notes] == ["no worker: waiting for one"]
    np.testing.assert_array_equal(outcome.field[...], FIELD)


def test_what_the_workers_cannot_reach_is_an_error(client, stored, tmp_path):
    with pytest.raises(ValueError, match="workers cannot reach"):
        distance(stored, (0, 0), MemoryStore(), client=client)
    shutil.rmtree(tmp_path / "mask.zarr")
    with pytest.raises(ValueError, match="every worker must see the input"):
        distance(stored, (0, 0), tmp_path / "out", client=client)


def test_an_address_where_no_scheduler_answers(monkeypatch):
    monkeypatch.setattr(runners, "CONNECT_SECONDS", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        for address in ("", "nonsense://127.0.0.1", f"tcp://127.0.0.1:{deaf.getsockname()[1]}"):
            with pytest.raises(ValueError, match="scheduler"), runners.connect(address):
                pass
