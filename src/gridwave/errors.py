"""The errors that the command shows as one message.

A message or a note names an argument in backticks, as in "give `shape` and `dtype`". The command shows such a
name as its flag of that name, if it has one.
"""

import sys
import warnings
from importlib.util import find_spec


class ReportedError(ValueError):
    """A call cannot be carried out, and the message is all that the user needs. Callers see a ValueError."""


class InputError(ReportedError):
    """Something that the user supplied is wrong. The message says where, what was found and what is right."""


class UnusedArgumentError(InputError):
    """`read` was given `arguments` that this file has no use for, which may be meant for another."""

    def __init__(self, message: str, arguments: tuple[str, ...] = ()) -> None:
        super().__init__(message)
        self.arguments = arguments


class MethodError(InputError):
    """The method does not take an argument that was given. No work has been done."""


class StorageError(ReportedError):
    """The input was right, but the result could not be stored, as on a full disk."""


class WorkerError(ReportedError):
    """The input was right, but a cluster's workers died of it, or the cluster is gone."""


class UndecidedError(Exception):
    """A search gave up. The message says what is known."""


class MissingExtraError(ImportError):
    """An optional dependency is not installed."""


class Notice(UserWarning):
    """Something that the user should know, though the result is right. The command prints it as a note."""


def notify(text: str) -> None:
    """Warn with a `Notice`, at the line of the user's own code that called gridwave."""
    frame, level = sys._getframe(), 1
    while frame.f_back is not None and frame.f_globals.get("__name__", "").startswith("gridwave."):
        frame, level = frame.f_back, level + 1
    warnings.warn(text, Notice, stacklevel=level)


def require_extra(extra: str, purpose: str, *modules: str) -> None:
    """Name the extra to install, unless all of its `modules` are there."""
    for module in modules:
        if find_spec(module) is None:
            raise MissingExtraError(
                f"{purpose} needs {module}, which comes with the '{extra}' extra: "
                f'in the gridwave folder, run pip install ".[{extra}]"'
            )
