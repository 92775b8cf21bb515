#!/usr/bin/env bash
# Usage: test_pythons.sh NAME PINS PYTHON...
# Install the last commit under each Python, with the requirements in PINS, and run its tests.
# Each checkout is kept in build/NAME/PYTHON, so a second run builds only what has changed.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
name=$1
read -ra pins <<<"$2"
shift 2
: "${1:?name at least one Python}"

for python in "$@"; do
    checkout=$root/build/$name/$(basename "$python")
    git init --quiet "$checkout"
    cd "$checkout"
    git fetch --quiet "$root" HEAD
    git reset --quiet --hard FETCH_HEAD

    wanted=$(echo "${pins[@]}" && cat pyproject.toml requirements-dev.txt)
    if [[ ! -e .venv/wanted || $(<.venv/wanted) != "$wanted" ]]; then
        "$python" -m venv --clear .venv
        .venv/bin/python -m pip install --quiet --upgrade cython setuptools
        .venv/bin/python -m pip install --quiet --no-build-isolation --editable . \
            --requirement requirements-dev.txt "${pins[@]}"
        echo "$wanted" >.venv/wanted
    fi
    .venv/bin/python setup.py --quiet build_ext --inplace
    .venv/bin/python -m compileall -qq src
    .venv/bin/python -c 'import numpy, sys; print("Python", sys.version.split()[0], "NumPy", numpy.__version__)'
    .venv/bin/python -m pytest -q -rfE -n auto
done
