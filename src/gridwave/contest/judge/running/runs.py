"""What the judge asks of a supervisor, and what it gets back."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal, NamedTuple, Self

Stop = Literal["time", "memory", "output", "cancelled"]

BUSY_SLACK = 1.5


@dataclass(frozen=True)
class Limits:
    seconds: float
    memory: int  # bytes
    output: int = 2**16  # bytes
    has_slack: bool = False  # whether a busy machine earns more time

    def is_late(self, used: float, elapsed: float) -> bool:
        """Even processor time swells on a busy machine, where programs empty each other's caches."""
        is_busy = self.has_slack and elapsed > used * BUSY_SLACK
        return used > self.seconds * (BUSY_SLACK if is_busy else 1)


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

    def timed(self, seconds: float, *, has_slack: bool = False) -> Self:
        """The program with another limit on its time."""
        return replace(self, limits=replace(self.limits, seconds=seconds, has_slack=has_slack))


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
