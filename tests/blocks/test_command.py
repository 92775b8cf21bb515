"""`gridwave distance` in blocks, from file to store."""

import json
import signal
import subprocess
import sys
import time

import numpy as np
import pytest
import zarr

import gridwave
from tests.blocks.helpers import contents, porous, spiral


def test_a_time_and_a_channel_of_an_image(invoke, tmp_path):
    scan = np.stack([porous((3, 5, 6), seed) for seed in range(4)]).reshape(2, 2, 3, 5, 6)
    multiscale = {"axes": [{"name": name} for name in "tczyx"], "datasets": [{"path": "s0"}]}
    group = zarr.create_group(tmp_path / "scan.zarr", attributes={"ome": {"multiscales": [multiscale]}})
    group.create_array("s0", data=scan * np.uint8(255), chunks=(1, 1, 2, 3, 3))
    out = tmp_path / "steps.zarr"
    command = ["distance", tmp_path / "scan.zarr", "--source", "0,0,0", "-o", out, "--json", "--time", 1]
    assert "--channel" in invoke(*command).stderr
    assert not out.exists()
    summary = json.loads(invoke(*command, "--channel", 0).stdout)
    expected = gridwave.distance(scan[1, 0], (0, 0, 0))
    np.testing.assert_array_equal(zarr.open_array(out)[...], expected)
    assert summary["farthest"]["distance"] == expected.max()

    before = contents(out)
    refused = invoke(*command, "--channel", 1)
    assert (refused.exit_code, "another mask" in refused.stderr) == (2, True)
    assert contents(out) == before


@pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
@pytest.mark.parametrize(
    ("name", "status", "flags"),
    [("SIGINT", 130, []), ("SIGKILL", -9, ["--spacing", "1", "--connectivity", "1"])],
)
def test_the_same_command_resumes(invoke, tmp_path, name, status, flags):
    passable, out = spiral(101), tmp_path / "steps.zarr"
    np.save(tmp_path / "spiral.npy", passable)
    command = ["distance", str(tmp_path / "spiral.npy"), "--source", "0,0", "--chunks", "13", "-o", str(out)]
    command += flags
    with subprocess.Popen(
        [sys.executable, "-m", "gridwave", *command],
        stderr=subprocess.PIPE,
    ) as process:
        while process.poll() is None and not (out / "gridwave-work/rims/1").exists():
            time.sleep(0.002)
        process.send_signal(getattr(signal, name))
        assert b"Traceback" not in process.stderr.read()
    assert process.returncode == status
    assert zarr.open_array(out).attrs["gridwave"]["complete"] is False
    assert invoke(*command).exit_code == 0
    measure = gridwave.travel_time if flags else gridwave.distance
    np.testing.assert_array_equal(zarr.open_array(out)[...], measure(passable, (0, 0)))
