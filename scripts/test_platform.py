"""Build gridwave for another platform and run its tests there, from Debian on x86-64.

    python -m scripts.test_platform windows|arm [ARGUMENTS OF PYTEST]

Windows is mingw-w64 and wine, and ARM is a cross compiler and qemu. Python comes from conda-forge, by
micromamba, and its packages from PyPI. All of it is kept in build/windows or build/arm.
"""

import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[1]
VERSION = "3.11"

LIBRARY = [
    "waves",
    "measure",
    "stacks",
    "swarm",
    "grid",
    "formats",
    "blocks",
    "cli",
    "contest/problems",
    "contest/test_integers.py",
    "contest/replay/test_page.py",
]

CLUSTER = "test_cluster"  # Dask's own processes hang under wine, and take minutes under qemu


class Platform(NamedTuple):
    name: str
    debian: list[str]
    conda: str
    wheels: list[str]
    extra_packages: list[str]  # pip reads the markers of this machine, not of that one
    compiler: str
    suffix: str
    include: str
    site: str
    judge: list[str]  # the judge's tests, which run apart: under wine they can hang pytest's workers
    left_out: list[str]  # words of the tests that its emulator cannot run


WINDOWS = Platform(
    "windows",
    ["wine", "wine64", "gcc-mingw-w64-x86-64"],
    "win-64",
    ["win_amd64"],
    ["colorama", "tzdata"],
    # GCC does not align Windows's stack for the wide vectors that it spills there.
    "x86_64-w64-mingw32-gcc -DMS_WIN64 -Wa,-muse-unaligned-vector-move",
    ".pyd",
    "include",
    "Lib/site-packages",
    ["tests/contest/judge/test_any_system.py"],
    [CLUSTER],
)
ARM = Platform(
    "arm",
    ["qemu-user", "gcc-aarch64-linux-gnu", "libc6-dev-arm64-cross", "libstdc++6-arm64-cross"],
    "linux-aarch64",
    [f"manylinux_2_{minor}_aarch64" for minor in range(17, 37)] + ["manylinux2014_aarch64"],
    [],
    "aarch64-linux-gnu-gcc",
    ".so",
    f"include/python{VERSION}",
    f"lib/python{VERSION}/site-packages",
    [],
    # qemu aborts at a new thread after a fork, and takes no limit on the address space.
    [CLUSTER, "after_a_fork", "ulimit_counts", "no_memory_for_a_thread"],
)


def run(*command: str | Path, **environment: str) -> None:
    if status := subprocess.run(command, cwd=ROOT, env={**os.environ, **environment}).returncode:
        sys.exit(status)


def install_tools(platform: Platform) -> None:
    if subprocess.run(["dpkg", "--status", *platform.debian], capture_output=True).returncode:
        apt = [*["sudo"] * (os.geteuid() != 0), "apt-get", "-qq"]
        run(*apt, "update")
        run(*apt, "install", "--yes", "--no-install-recommends", *platform.debian)


def install_python(platform: Platform, home: Path) -> None:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    extras = [name for names in project["optional-dependencies"].values() for name in names]
    wanted = [
        *project["dependencies"],
        *extras,
        "pytest",
        "pytest-timeout",
        "pytest-xdist",
        "playwright",
        "simpleitk",
        *platform.extra_packages,
    ]
    wanted = [name for name in wanted if not name.startswith("gridwave")]
    stamp = home / "installed.txt"
    if stamp.exists() and stamp.read_text().splitlines() == wanted:
        return
    if shutil.which("micromamba") is None:
        sys.exit("This needs micromamba, to fetch the other platform's Python.")
    shutil.rmtree(home, ignore_errors=True)
    run(
        "micromamba",
        "create",
        "-qy",
        "-p",
        home,
        "--platform",
        platform.conda,
        "-c",
        "conda-forge",
        f"python={VERSION}",
    )
    tags = [f"--platform={tag}" for tag in platform.wheels]
    pip = (
        sys.executable,
        "-m",
        "pip",
        "install",
        "--quiet",
        "--constraint",
        "constraints.txt",
        "--only-binary=:all:",
    )
    run(*pip, *tags, "--python-version", VERSION, "--upgrade", "--target", home / platform.site, *wanted)
    stamp.write_text("\n".join(wanted))


def build(platform: Platform, home: Path) -> None:
    """The target's headers come before this Python's, which setuptools adds."""
    library = home.with_name("lib")
    python = f"{home}/python{VERSION.replace('.', '')}.dll -static-libgcc" if platform is WINDOWS else ""
    cache = "ccache " if shutil.which("ccache") else ""
    run(
        *(
            sys.executable,
            "setup.py",
            "--quiet",
            "build",
            "--build-lib",
            library,
            "--build-temp",
            home.with_name("temp"),
        ),
        CC=f"{cache}{platform.compiler} -I{home / platform.include}",
        LDSHARED=f"{platform.compiler} -shared {python}",
        SETUPTOOLS_EXT_SUFFIX=platform.suffix,
    )
    shutil.copytree(library, home / platform.site, dirs_exist_ok=True)
    if platform is WINDOWS:
        run(*platform.compiler.split(), "-o", home / "gcc.exe", "scripts/gcc_for_wine.c")
        shutil.copy(ROOT / "scripts/sitecustomize_for_wine.py", home / platform.site / "sitecustomize.py")


def launcher(platform: Platform, home: Path) -> Path:
    """A script that runs that Python. Under qemu it is `sys.executable`, so children are emulated too."""
    if platform is WINDOWS:
        script = home.with_name("run")
        # NumPy and ITK need the runtimes of Microsoft, which conda-forge brings, in place of those of wine.
        # Wine's debugger would start at a crash, and count towards the program's memory.
        overrides = "ucrtbase,msvcp140=n,b;winedbg.exe=d"
        settings = f"WINEPREFIX='{home.with_name('wine')}' WINEDEBUG=-all WINEDLLOVERRIDES='{overrides}'"
        # Under wine, Python does not start if its output is a plain file.
        wine = f"{settings} WINEPATH='{home}' wine '{home}/python.exe' \"$@\" 2>&1 | cat"
        script.write_text(f"#!/bin/bash\nset -o pipefail\n{wine}\n")
    else:
        script = home / "bin" / "emulated"
        # qemu's default processor has SVE and pointer authentication, which are slow to emulate.
        qemu = f"qemu-aarch64 -cpu cortex-a72 -L /usr/aarch64-linux-gnu -0 '{script}'"
        script.write_text(f"#!/bin/sh\nexec {qemu} '{home}/bin/python{VERSION}' \"$@\"\n")
    script.chmod(0o755)
    return script


if __name__ == "__main__":
    platform = {each.name: each for each in (WINDOWS, ARM)}[sys.argv[1]]
    home = ROOT / "build" / platform.name / "python"
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each emulated process would compile its imports
    install_tools(platform)
    install_python(platform, home)
    build(platform, home)
    pytest = launcher(platform, home), "-m", "pytest", "-q", "-rfE", "-p", "no:cacheprovider"
    if platform is WINDOWS:  # there pytest-timeout ends a worker without showing where its threads were
        pytest += ("-o", "faulthandler_timeout=180")
    left_out = f"-k=not ({' or '.join(platform.left_out)})"
    run(*pytest, *sys.argv[2:] or ["-n", "auto", left_out, *(f"tests/{part}" for part in LIBRARY)])
    if platform.judge and not sys.argv[2:]:
        run(*pytest, *platform.judge)
