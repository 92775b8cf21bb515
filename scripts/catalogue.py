"""Bring the Korean catalogue up to date with the source: ``python -m scripts.catalogue``.

A new text gets an empty entry, to be filled in, and one that is no longer used goes.
"""

import ast
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path

import click
import polib

from gridwave.cli import COMMANDS, gridwave
from gridwave.cli.speech import SpokenCommand, paragraphs, summary
from gridwave.language import marked_in_script

PACKAGE = Path(__file__).parents[1] / "src/gridwave"
CATALOGUE = PACKAGE / "language/ko.po"
MARKS = {"_": 1, "N_": 1, "ngettext": 2}  # and how many texts each takes

Message = tuple[str, ...]  # one text, or its singular and its plural


def marked_in_python(source: str) -> Iterator[Message]:
    calls = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call)]
    for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
        texts = call.args[: MARKS.get(getattr(call.func, "id", ""), 0)]
        if any(isinstance(text, ast.JoinedStr) for text in texts):
            raise ValueError(f"no catalogue can hold an f-string: {ast.unparse(call)}")
        if texts and all(isinstance(text, ast.Constant) for text in texts):
            yield tuple(map(ast.literal_eval, texts))


def help_of(command: click.Command) -> Iterator[Message]:
    options = [option.help for option in command.params if isinstance(option, click.Option)]
    texts = [*paragraphs(command.help), *paragraphs(command.epilog), *options]
    return ((text,) for text in texts if text and not text.startswith("\b"))


def messages() -> dict[Message, str]:
    """Every text to translate, and the first file that has it."""
    found: dict[Message, str] = {}
    for path in sorted([*PACKAGE.rglob("*.py"), *PACKAGE.rglob("*.js")]):
        source = path.read_text(encoding="utf-8")
        marked = list(marked_in_python(source) if path.suffix == ".py" else marked_in_script(source))
        if path.parent.name == "cli" and path.stem in COMMANDS:
            command = import_module(f"gridwave.cli.{path.stem}").command
            marked.append((summary(command),))
            marked += help_of(command) if isinstance(command, SpokenCommand) else ()
        elif path == PACKAGE / "cli/__init__.py":
            marked += help_of(gridwave)
        for message in marked:
            found.setdefault(message, path.relative_to(PACKAGE).as_posix())
    return found


def message_of(entry: polib.POEntry) -> Message:
    return (entry.msgid, entry.msgid_plural) if entry.msgid_plural else (entry.msgid,)


def is_clicks(entry: polib.POEntry) -> bool:
    """Those of Click's own texts that a learner may meet are listed by hand, under the comment "Click"."""
    return entry.comment == "Click"


def main() -> None:
    catalogue = polib.pofile(str(CATALOGUE), wrapwidth=0)
    known = {message_of(entry): entry for entry in catalogue}
    catalogue[:] = filter(is_clicks, known.values())
    for message, file in messages().items():
        plural = {"msgid_plural": message[1], "msgstr_plural": {0: ""}} if message[1:] else {}
        entry = known.get(message) or polib.POEntry(msgid=message[0], **plural)
        if not is_clicks(entry):
            entry.occurrences = [(file, "")]
            catalogue.append(entry)
    catalogue.save(newline="\n")
    print(f"{len(catalogue)} texts, {len(catalogue.untranslated_entries())} of them to translate")


if __name__ == "__main__":
    main()
