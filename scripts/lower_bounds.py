"""Print each dependency of pyproject.toml, pinned to the oldest version that it accepts."""

import tomllib
from pathlib import Path

project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text(encoding="utf-8"))["project"]
groups = project["dependencies"], *project["optional-dependencies"].values()
print(*sorted({name.replace(">=", "==") for group in groups for name in group if ">=" in name}))
