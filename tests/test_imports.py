"""Imports go one way, as docs/architecture.md says. Kernels, stubs and imports inside functions count too."""

import re
from pathlib import Path

import pytest

import gridwave

PACKAGE = Path(__file__).parents[1] / "src/gridwave"

# A part imports only from the floors below its own.
FLOORS = [
    {"__main__"},
    {"cli"},
    {"__init__"},
    {"contest"},
    {"measure"},
    {"blocks"},
    {"formats"},
    {"methods", "stacks", "swarm"},
    {"grid"},
    {"errors"},
    {"language"},
]

STATEMENT = re.compile(r"^ *(?:from ([\w.]+) c?import (\([^)]*\)|.*)|c?import (.*))", re.MULTILINE)


def imported(source):
    """The dotted names within gridwave that this source imports, or reaches through ``gridwave.NAME``."""
    names = re.findall(r"(?<![\w`>.] )(?<![\w`])gridwave\.\w+(?=\()", source)
    names += re.findall(r'import_module\(f?"(gridwave\.\w+)', source)
    for module, members, modules in STATEMENT.findall(source):
        assert not module.startswith("."), "imports are absolute"
        listed = re.sub(r"#.*| as \w+", "", members or modules)
        names += [f"{module}.{name}".lstrip(".") for name in re.findall(r"[\w.]+", listed)]
    inside = {name.removeprefix("gridwave.") for name in names if name.startswith("gridwave.")}
    return {gridwave._HOMES.get(name, name) for name in inside - {"__version__"}}


def imports_of(folder):
    sources = [path for path in folder.rglob("*") if path.suffix in (".py", ".pyi", ".pyx", ".pxd")]
    assert sources
    return {path.relative_to(folder): imported(path.read_text(encoding="utf-8")) for path in sources}


@pytest.mark.parametrize(
    ("source", "names"),
    [
        ("def late():\n    import os, gridwave.cli as command  # why", {"cli"}),
        (
            "from gridwave.grid._team cimport (\n    Team,\n    Task,\n)",
            {"grid._team.Team", "grid._team.Task"},
        ),
        ("from gridwave import Swarm, __version__, contest", {"swarm", "contest"}),
        ("field = gridwave.best_stack(plates)", {"stacks"}),
        ('import_module("gridwave.blocks")', {"blocks"}),
        ("    >>> gridwave.distance(mask, cell)", set()),
    ],
)
def test_each_way_to_import_is_seen(source, names):
    assert imported(source) == names


def test_imports_go_down_the_floors():
    floor = {part: depth for depth, parts in enumerate(FLOORS) for part in parts}
    wrong = []
    for path, names in imports_of(PACKAGE).items():
        part = path.with_suffix("").parts[0]
        if path == Path("blocks/__init__.py"):  # Its two public calls are clients of the Map.
            continue
        others = {name for name in names if name.partition(".")[0] != part}
        wrong += [f"{path} imports {name}" for name in others if floor[name.partition(".")[0]] <= floor[part]]
    assert wrong == []


def test_the_mask_commands_import_only_public_names():
    commands = {path: names for path, names in imports_of(PACKAGE / "cli").items() if "masks" in path.parts}
    commands |= {
        name: imported((PACKAGE / "cli" / name).read_text("utf-8")) for name in ("distance.py", "path.py")
    }
    public = set(gridwave._HOMES.values())
    assert len(commands) > 2
    for path, names in commands.items():
        assert [name for name in names - public if not name.startswith(("cli.", "errors."))] == [], path
        source = (PACKAGE / "cli" / path).read_text("utf-8")
        assert re.findall(r"(?<!self)\._[a-z]\w*", source) == [], path


def test_the_judge_knows_no_problem():
    known = set().union(*imports_of(PACKAGE / "contest/judge").values())
    assert [name for name in known if name.startswith(("contest.problems", "contest.replay"))] == []


def test_no_problem_is_known_outside_its_folder_but_to_the_commands():
    folders = {path.parent.name for path in PACKAGE.glob("contest/problems/*/puzzle.py")}
    assert folders
    wrong = [
        f"{path} imports {name}"
        for path, names in imports_of(PACKAGE).items()
        for name in names
        for folder in folders
        if name.startswith(f"contest.problems.{folder}")
        and folder not in path.parts
        and path.parts[0] != "cli"
    ]
    assert wrong == []
