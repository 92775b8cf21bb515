"""The library names an argument in backticks. Here it becomes the flag that the user types."""

import re

import click


def with_flags(message: str) -> str:
    """Spell each `name` in a message as --name, if the running command has that flag."""
    context = click.get_current_context(silent=True)
    if context is None:
        return message
    root = context.find_root()
    command = root.command
    if isinstance(command, click.Group) and root.invoked_subcommand:
        command = command.get_command(root, root.invoked_subcommand) or command
    flags = {flag for parameter in command.params for flag in parameter.opts}

    def spell(name: re.Match[str]) -> str:
        flag = "--" + name[1].replace("_", "-")
        return flag if flag in flags else name[0]

    return re.sub(r"`(\w+)`", spell, message)
