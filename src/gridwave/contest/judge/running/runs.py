"""What the judge asks of a supervisor, and what it gets back."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal, NamedTuple, Self

Stop = Literal["time", "memory", "output", "cancelled"]


@dataclass(frozen=True)
class Limits:
    seconds: float
    memory: int  # bytes
    output: int = 2**16  # bytes


@dataclass(frozen=True)
class Program:
    command: tuple[str, ...] | str  # a string is for the shell
    folder: Path  # where it runs
    limits: Limits
    environment: dict[str, str] = field(default_factory=dict)  # on top of our own

    def given(self, *arguments: object) -> Self:
        return replace(self, command=(*self.command, *map(str, arguments)))

    def printing(self, output: int) -> Self:
        """The program with another limit on its output."""
        return replace(self, limits=replace(self.limits, output=output))


@dataclass(frozen=True)
class Run:
    status: int  # the exit status, or minus the signal that ended it
    output: bytes
    errors: bytes
    seconds: float  # on a processor or asleep, but not waiting for a processor
    memory: int  # at its peak, in bytes; 0 if it was too little and too brief to see
    stop: Stop | None  # the limit that it broke

    @property
    def ended_well(self) -> bool:
        return not (self.stop or self.status)


class Usage(NamedTuple):
    seconds: float  # of processor time
    memory: int  # resident bytes
