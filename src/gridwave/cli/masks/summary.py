"""What a run found, as lines of text or as one JSON object."""

import json
import math
import sys
from collections.abc import Sequence
from types import SimpleNamespace
from typing import Any

import click

from gridwave import Map


class Summary:
    """Each finding is added once, in words and as JSON, so that the two cannot drift apart."""

    def __init__(self, ground: Map, flags: SimpleNamespace, passable: int, is_steps: bool = False) -> None:
        self.lines: list[tuple[str, str]] = []
        self.facts: dict[str, Any] = {}
        self.negative = False  # There is no path, or a scenario does not match.
        self._unit, size = ground.unit, math.prod(ground.shape)
        self.add("grid", f"{' x '.join(map(str, ground.shape))}, {size:,} cells", shape=list(ground.shape))
        self.add("rule", f"passable: {ground.rule}", rule=ground.rule)
        words = f"{passable:,} cells, {percent(passable, size)} of the grid"
        self.add("passable", words, passable=passable, passable_fraction=passable / size)
        unit = "counting steps" if is_steps else f"in {ground.unit or _nameless_unit(ground, flags)}"
        self.add(
            "method", f"{_moves(ground, flags, is_steps)}, {unit}", method=ground.method, unit=ground.unit
        )

    def add(self, heading: str, words: str, **facts: object) -> None:
        self.lines.append((heading, words))
        self.facts.update(facts)

    def amount(self, value: float) -> str:
        return f"{number(value)} {self._unit or ''}".rstrip()

    def show(self, as_json: bool, aside: bool = False) -> None:
        """With `aside`, standard output holds a result, so the summary goes to standard error."""
        text = json.dumps(self.facts) if as_json else "\n".join(f"{a:10}{b}" for a, b in self.lines)
        click.echo(text, err=aside)
        if self.negative:
            sys.exit(1)


def _moves(ground: Map, flags: SimpleNamespace, is_steps: bool) -> str:
    if ground.method != "grid":
        return "at any angle" if ground.method == "any-angle" else f"{ground.method} moves"
    if flags.moves:
        return f"{flags.moves} moves"
    axes = len(ground.shape) - ground.shape.count(1)
    is_default = flags.connectivity is flags.cut_corners is None and not is_steps
    is_volume = is_default and axes == 3 and (ground.geometry or flags.spacing or flags.elevation)
    changed = 3 if is_volume else min(flags.connectivity or 1, axes)
    if changed <= 1:
        return "face neighbours"
    corners = " that cut no corner" if is_volume or flags.cut_corners is False else ""
    return f"{sum(math.comb(axes, count) << count for count in range(1, changed + 1))} neighbours{corners}"


def _nameless_unit(ground: Map, flags: SimpleNamespace) -> str:
    if flags.centred:
        return "a cost that keeps to the centre"
    if flags.cost:
        return "the cost's own unit"
    return "the unit of --spacing" if flags.spacing else "the file's own unit" if ground.geometry else "cells"


def spell(numbers: Sequence[float]) -> str:
    return ",".join(map(number, numbers))


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def percent(part: int, whole: int) -> str:
    """0% and 100% mean none and all, and are never the work of rounding."""
    if part in (0, whole):
        return "100%" if part else "0%"
    share = 100 * part / whole
    return "under 0.1%" if share < 0.1 else "over 99.9%" if share > 99.9 else f"{share:.1f}%"


def number(value: float) -> str:
    return str(value) if isinstance(value, int) else f"{value:.10g}"
