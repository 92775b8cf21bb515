"""What users rely on is listed in public.txt: names, signatures, commands, flags and JSON keys.

A line there is a promise, so none may change or go. After adding to the interface, write the list anew with
``python -m tests.test_public > tests/public.txt``, and read the difference.
"""

import dataclasses
import inspect
import json
import shlex
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

import click
from click.testing import CliRunner

import gridwave
from gridwave import cli
from gridwave.contest.problems import NAMES, find

FILES = {
    "grid.txt": "1101\n1101\n",
    "flat.map": "type octile\nheight 1\nwidth 2\nmap\n..\n",
    "flat.scen": "version 1\n0 flat.map 2 1 0 0 1 0 7\n",
    "stuck.txt": "3 1\n1 -1 0\n",
    "apart.txt": "2 2 1\n1 2\n0 0\n1 1\n" + "1 2 3 4\n" * 8,
}
JSON_COMMANDS = [
    *(f"solve {name} --example" for name in NAMES),
    "solve tomato stuck.txt",
    "solve maze --example --survey",
    "solve shark apart.txt --fate",
    "check cheese -c false --jobs 1 --budget 0.001",
    "distance grid.txt --source 0,0",
    "distance grid.txt --source 0,0 --spacing 2",
    "distance grid.txt --source 0,0 --weights grid.txt --bands 1",
    "distance grid.txt --source 0,0 -o field.zarr",
    "distance grid.txt --source 0,0 --goal-face 0:last",
    "path grid.txt --start 0,0 --goal 1,1",
    "path grid.txt --start 0,0 --goal 1,3",
    "path --scen flat.scen",
]


def call(name, function):
    """The signature without its annotations, which may be reworded."""
    parameters = inspect.signature(function).parameters.values()
    bare = [each.replace(annotation=each.empty) for each in parameters if each.name != "self"]
    return f"{name}{inspect.Signature(bare)}"


def library():
    assert sorted(dir(gridwave)) == sorted([*gridwave.__all__, "__version__"])
    for module in (gridwave, gridwave.blocks):
        for name in module.__all__:
            value, dotted = getattr(module, name), f"{module.__name__}.{name}"
            yield dotted if name == "Places" else call(dotted, value)  # Users do not make one themselves.
            if isinstance(value, type) and name not in ("Places", "Point"):
                yield from members(dotted, value)


def members(name, kind):
    if kind.__base__.__name__.startswith("_"):
        yield from members(name, kind.__base__)
    elif kind.__base__ is not object:
        yield f"{name} is a {kind.__base__.__name__}"
    if dataclasses.is_dataclass(kind) and kind.__dataclass_params__.frozen:
        yield f"{name} is a frozen dataclass"
    for member, value in sorted(vars(kind).items()):
        if not member.startswith("_"):
            yield call(f"{name}.{member}", value) if callable(value) else f"{name}.{member}"


def commands():
    yield from (f"problem {name} {find(name).number}" for name in NAMES)
    context = click.Context(cli.gridwave)
    yield from (f"gridwave {usage(parameter)}" for parameter in cli.gridwave.params)
    for name in cli.gridwave.list_commands(context):
        parameters = cli.gridwave.get_command(context, name).params
        yield " ".join([name, *(usage(each) for each in parameters if isinstance(each, click.Argument))])
        yield from sorted(f"{name} {usage(each)}" for each in parameters if isinstance(each, click.Option))


def usage(parameter):
    if isinstance(parameter, click.Argument):
        return parameter.human_readable_name if parameter.required else f"[{parameter.human_readable_name}]"
    words = ["/".join(parameter.opts + parameter.secondary_opts)]
    if not parameter.is_flag:
        words.append("|".join(getattr(parameter.type, "choices", ["VALUE"])) + "..." * parameter.multiple)
        if isinstance(parameter.default, int | float | str):
            words.append(f"(default {parameter.default})")
    return " ".join(words)


def keys(value, path=""):
    """The path of each value in a JSON document. Lists of plain values count as values."""
    if isinstance(value, dict):
        return {found for key, item in value.items() for found in keys(item, f"{path}.{key}")}
    if isinstance(value, list) and any(isinstance(item, dict) for item in value):
        return {found for item in value for found in keys(item, f"{path}[]")}
    return {path}


def documents():
    with TemporaryDirectory() as folder, chdir(folder):
        for name, text in FILES.items():
            Path(name).write_text(text)
        for line in JSON_COMMANDS:
            result = CliRunner().invoke(cli.gridwave, [*shlex.split(line), "--json"], catch_exceptions=False)
            assert result.stdout, result.stderr
            yield f"{line} --json, status {result.exit_code}:"
            yield from (f"    {key}" for key in sorted(keys(json.loads(result.stdout))))
        yield "the attributes of a stored field:"
        attributes = json.loads(Path("field.zarr/zarr.json").read_bytes())["attributes"]
        yield from (f"    {key}" for key in sorted(keys(attributes)))


def interface():
    return [*library(), "", *commands(), "", *documents()]


def test_the_interface_is_the_one_that_is_promised():
    assert interface() == Path(__file__).with_name("public.txt").read_text(encoding="utf-8").splitlines()


if __name__ == "__main__":
    print(*interface(), sep="\n")
