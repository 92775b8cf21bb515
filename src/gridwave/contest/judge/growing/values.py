"""The values of a field, in one of several styles. Each function gives a table with a run in each row."""

from typing import Any, TypeAlias

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from gridwave.contest.judge.growing.fields import Field, Pair

Table: TypeAlias = NDArray[Any]

# rising: in even steps from bound to bound, or for a single value halfway. extreme: each at either bound.
# copied: an example's own values, again and again, but still distinct or sorted where the examples are.
# repeated: an example's own lines, again and again, whatever the examples have in common.
STYLES = ("random", "high", "rising", "low", "extreme", "copied")
REPEATED = "repeated"
MOST_RUNS = 64  # of distinct values, which are made one by one; further runs repeat these


def integers(field: Field, style: str, bounds: tuple[Any, Any], seen: Table, random: Generator) -> Table:
    """`seen` is the example's values, repeated to the shape that is wanted. The bounds broadcast to it."""
    low, high = bounds
    if (
        field.is_distinct
        and seen.shape[1] > 1
        and np.ndim(low) == np.ndim(high) == 0
        and high - low >= seen.shape[1] - 1
    ):
        runs = [_distinct(style, low, high, seen.shape[1], random) for _run in seen[:MOST_RUNS]]
        values = np.resize(runs, seen.shape)
    elif style == "random":
        values = random.integers(low, high, seen.shape, endpoint=True)
    elif style == "extreme":
        values = np.where(random.random(seen.shape) < 0.5, low, high)
    elif style == "rising":
        share = np.linspace(0, 1, seen.shape[1]) if seen.shape[1] > 1 else np.array([0.5])
        steps = np.minimum((high - low) * share, 2.0**62).astype(np.int64)
        values = np.broadcast_to(np.minimum(low + steps, high), seen.shape)
    elif style in ("high", "low"):
        values = np.broadcast_to(high if style == "high" and not field.is_lower_end else low, seen.shape)
    else:
        values = np.clip(seen, low, high)
    return np.sort(values)[:, :: field.order] if field.order else values


def _distinct(style: str, low: int, high: int, count: int, random: Generator) -> Table:
    if style in ("random", "extreme"):
        return low + random.choice(high - low + 1, count, replace=False)
    if style == "high":
        return high - np.arange(count)
    return low + np.arange(count) * ((high - low) // (count - 1) if style == "rising" else 1)


def letters(field: Field, style: str, example: int, shape: tuple[int, int], random: Generator) -> Table:
    """A row of letters for each word."""
    words = [word for word in field.words_of(example) if word] or ["0"]
    alphabet = np.array(sorted({letter for one in field.seen for letter in one.word} or "0"))
    solid = alphabet[alphabet != " "] if len(alphabet) > 1 else alphabet
    if style == "random" or (field.is_distinct and shape[0] > 1 and style != REPEATED):
        table = random.choice(solid, shape)
    elif style in ("high", "low"):
        table = np.full(shape, solid[-1 if style == "high" else 0])
    elif style == "rising":
        table = np.tile(solid[np.arange(shape[1]) * len(solid) // max(shape[1], 1)], (shape[0], 1))
    else:
        spaced = [f"{word.strip()} " if " " in word.strip() else word for word in words[: shape[0]]]
        table = np.resize([np.resize(list(word), shape[1]) for word in spaced], shape)
    if shape[1] and " " in alphabet:
        table[table[:, -1] == " ", -1] = solid[0]
    if shape[1] > 4 and style == "extreme" and any(one.word != one.word.strip() for one in field.seen):
        # The examples show that a line may begin or end with a blank.
        table[:, [0, 1, -2, -1]] = [" ", solid[0], solid[0], " "]
    if shape[1] and "0" in alphabet and not any(one.word.startswith("0") for one in field.seen):
        table[table[:, 0] == "0", 0] = words[0][0]  # a long number has no leading zero
    return table


def pairs(
    pair: Pair, style: str, bounds: list[tuple[int, int]], count: int, random: Generator
) -> Table | None:
    """Two columns of edges or of distinct points, or None if each column may be made alone."""
    (low, high), (other_low, other_high) = bounds
    if pair.first.is_distinct and pair.second.is_distinct and style != "copied":
        return None
    if pair.names_vertices:
        if (pair.differ and (pair.is_distinct or style != "high")) or style == "rising":
            return low + _edges(style, max(high, other_high) - low + 1, count, random)
        if not pair.is_distinct:
            return None
    height, width = high - low + 1, other_high - other_low + 1
    if not count <= height * width < 2**62:
        return None
    codes = _distinct(style, 0, height * width - 1, count, random)
    return np.array([low + codes // width, other_low + codes % width])


def _edges(style: str, vertices: int, count: int, random: Generator) -> Table:
    """The edges of a simple graph, each from its lower vertex. The first ones are a spanning tree."""
    children = np.arange(1, min(vertices, count + 1))
    parents = {"random": random.integers(children), "extreme": (children - 1) // 2, "low": 0 * children}
    tree = np.array([parents.get(style, children - 1), children])
    if count <= len(children) or vertices < 2:
        return np.resize(tree.T, (count, 2)).T
    if vertices**2 < 8 * count:
        others = random.permutation(np.array(np.triu_indices(vertices, 1)), axis=1)
    else:
        others = np.sort(random.integers(vertices, size=(2, 2 * count)), axis=0)
    edges = np.hstack([tree, others[:, others[0] != others[1]]])
    firsts = np.sort(np.unique(edges[0] * vertices + edges[1], return_index=True)[1])
    return np.resize(edges.T[firsts], (count, 2)).T
