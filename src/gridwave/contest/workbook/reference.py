"""What a folder's other programs take from its reference solution."""

from importlib import import_module
from types import ModuleType


def reference(number: int) -> ModuleType:
    """The reference's functions, for a problem whose limits speak of what happens as it runs."""
    return import_module(f"{__package__}.{number}.correct")


def run_changed(number: int, changes: dict[str, str]) -> None:
    """Run a wrong program: the reference, with each key of `changes` replaced by its value."""
    with open(str(reference(number).__file__), encoding="utf-8") as file:  # noqa: PTH123
        source = file.read()
    for right, wrong in changes.items():
        if (count := source.count(right)) != 1:
            raise LookupError(f"the reference of {number} has {right!r} {count} times, expected once")
        source = source.replace(right, wrong)
    exec(source, {"__name__": "__main__"})
