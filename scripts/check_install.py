"""Install gridwave as a stranger would, outside the checkout, and do the main jobs there.

python scripts/check_install.py          # a wheel built from the sdist, with no extra
python scripts/check_install.py all      # that, the sdist and a git URL, with no extra and with each alone
"""

import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
DROPPED = ("PYTHONPATH", "PYTHONDONTWRITEBYTECODE")
CLEAN = {name: value for name, value in os.environ.items() if name not in DROPPED}
EXTRAS = ("images", "geo", "scans", "dask")


def run(folder: Path, *command: str | Path) -> None:
    done = subprocess.run(
        command, cwd=folder, env=CLEAN, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8"
    )
    if done.returncode:
        sys.exit(f"{' '.join(map(str, command))}\nended with status {done.returncode}:\n{done.stdout}")


def copy_checkout(to: Path) -> None:
    """Building an sdist writes beside the source, where the linters and tests may be running."""
    listed = subprocess.check_output(
        ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"], cwd=ROOT, encoding="utf-8"
    )
    for name in listed.split("\0"):
        if (ROOT / name).is_file():
            (to / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, to / name)


def wheels(folder: Path, is_all: bool) -> dict[str, Path]:
    """What pip makes of each origin, built once. The sdist and the git URL build in isolation."""
    copy_checkout(folder / "source")
    run(folder, sys.executable, "-m", "build", "--no-isolation", "--outdir", "wheel", "source")
    url = ROOT.as_uri().replace("file://", "git+file://localhost", 1)  # an older pip insists on a host
    others = {"sdist": next(folder.glob("wheel/*.tar.gz")), "git": url} if is_all else {}
    for name, origin in others.items():
        run(folder, sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", name, origin)
    return {name: next(folder.glob(f"{name}/*.whl")) for name in ("wheel", *others)}


def check(folder: Path, built: dict[str, Path], extras: tuple[str, ...]) -> None:
    """Do the main jobs with each wheel in turn, in an environment that holds only it and these extras."""
    home = folder / "-".join(("env", *extras))
    run(folder, sys.executable, "-m", "venv", "--without-pip", home)
    python = home / ("Scripts" if sys.platform == "win32" else "bin") / "python"
    pip = sys.executable, "-m", "pip", "--python", python
    for origin, wheel in built.items():
        if "gridwave/py.typed" not in zipfile.ZipFile(wheel).namelist():
            sys.exit(f"{wheel.name} has no py.typed")
        run(folder, *pip, "install", "--no-compile", f"{wheel}[{','.join(extras)}]" if extras else wheel)
        run(folder, python, ROOT / "scripts" / "main_jobs.py", *extras)
        run(folder, *pip, "uninstall", "--yes", "gridwave")
        print(f"{origin}, with {', '.join(extras) or 'no extra'}: the main jobs work", flush=True)


if __name__ == "__main__":
    is_all = sys.argv[1:] == ["all"]
    with tempfile.TemporaryDirectory() as name, ThreadPoolExecutor(os.cpu_count()) as pool:
        built = wheels(Path(name), is_all)
        choices = [(), *((extra,) for extra in EXTRAS if is_all)]
        list(pool.map(partial(check, Path(name), built), choices))
