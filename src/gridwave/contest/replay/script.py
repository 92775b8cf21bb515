"""Join the page's modules into one script, with no JavaScript tool.

Each module becomes a function that returns its exports, so its other names stay its own. The modules use
two forms only: ``import { a, b } from "./file.js";`` and ``export`` before a declaration.
"""

import re
from importlib.resources import files

IMPORT = re.compile(r'^import (\{[^}]*\}) from "\./([\w-]+\.js)";$', re.MULTILINE)
EXPORT = re.compile(r"^export ((?:async function|function|class|const) (\w+))", re.MULTILINE)


def asset(name: str) -> str:
    return (files(__package__) / "web" / name).read_text(encoding="utf-8")


def link(entry: str) -> str:
    """The module `entry`, after all that it needs."""
    linked: dict[str, str] = {}

    def add(name: str) -> None:
        source = asset(name)
        for _, needed in IMPORT.findall(source):
            if needed not in linked:
                add(needed)
        exports = ", ".join(export for _, export in EXPORT.findall(source))
        body = EXPORT.sub(r"\1", IMPORT.sub(r'const \1 = modules["\2"];', source))
        linked[name] = f'modules["{name}"] = await (async () => {{\n{body}return {{ {exports} }};\n}})();\n'

    add(entry)
    return "\n".join(["\nconst modules = {};\n", *linked.values()])
