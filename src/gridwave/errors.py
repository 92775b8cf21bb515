"""The errors that the command shows as one message.

A message or a note names an argument in backticks, as in "give `shape` and `dtype`". The command shows such a
name as its flag of that name, if it has one.
"""

from importlib.util import find_spec


class ReportedError(ValueError):
    """A call cannot be carried out, and the message is all that the user needs. Callers see a ValueError."""


class InputError(ReportedError):
    """Something that the user supplied is wrong. The message says where, what was found and what is right."""


class StorageError(ReportedError):
    """The input was right, but the result could not be stored, as on a full disk."""


class WorkerError(ReportedError):
    """The input was right, but a cluster's workers died of it, or the cluster is gone."""


class UndecidedError(Exception):
    """A search gave up. The message says what is known."""


class MissingExtraError(ImportError):
    """An optional dependency is not installed."""


def require_extra(extra: str, purpose: str, *modules: str) -> None:
    """Name the extra to install, unless all of its `modules` are there."""
    for module in modules:
        if find_spec(module) is None:
            raise MissingExtraError(
                f"{purpose} needs {module}, which comes with the '{extra}' extra: "
                f'in the gridwave folder, run pip install ".[{extra}]"'
            )
