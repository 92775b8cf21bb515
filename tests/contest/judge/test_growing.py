"""Growing, on the usual formats. Each validator is a function that reads as testlib does."""

import random
from itertools import pairwise

from gridwave import distance
from gridwave.contest.judge.growing.search import grow


class Lines:
    def __init__(self, text):
        self.left = text.splitlines()[::-1]

    def words(self, count):
        words = self.left.pop().split()
        assert len(words) == count, "wrong count"
        return words

    def numbers(self, *ranges, name="x"):
        values = list(map(int, self.words(len(ranges))))
        for value, (low, high) in zip(values, ranges, strict=True):
            assert low <= value <= high, (
                f"[name={name}] equals to {value}, violates the range [{low}, {high}]"
            )
        return values


def grown(read, draw):
    """The grown inputs by their style, each as the words of its lines. `draw` gives an example's lines."""

    def validator(text):
        try:
            read(lines := Lines(text))
            assert not lines.left, "expected the end"
        except (AssertionError, IndexError, ValueError) as error:
            return str(error).partition("\n")[0] or "no"
        return ""

    examples = [
        "".join(f"{' '.join(map(str, line))}\n" for line in draw(random.Random(seed))) for seed in range(16)
    ]
    assert not any(map(validator, examples))
    texts = dict(grow(examples, validator))
    assert not any(map(validator, texts.values()))
    return {
        name.removeprefix("grown-"): [line.split() for line in text.splitlines()]
        for name, text in texts.items()
    }


def a_list(draw):
    return [[n := draw.randint(3, 9)], [draw.randint(1, 20) for _ in range(n)]]


def test_a_list_and_its_values_reach_their_bounds():
    cases = grown(lambda lines: lines.numbers(*[(-5, 10**12)] * lines.numbers((1, 777))[0]), a_list)
    assert cases["high"] == [["777"], [str(10**12)] * 777]
    assert cases["low"] == [["777"], ["-5"] * 777]


def test_a_bound_that_the_validator_does_not_name_is_found():
    def read(lines):
        count = int(lines.words(1)[0])
        assert count <= 360, "too many"
        lines.numbers(*[(1, 20)] * count)

    assert grown(read, a_list)["random"][0] == ["360"]


def test_a_size_with_no_bound_is_not_grown():
    assert grown(lambda lines: lines.words(int(lines.words(1)[0])), a_list) == {}


def test_the_bound_that_stands_for_none_is_not_grown_to():
    def read(lines):
        for _ in range(lines.numbers((1, 100000), name="T")[0]):
            lines.numbers((1, 999))

    cases = grown(read, lambda draw: [[t := draw.randint(2, 6)], *([draw.randint(1, 3)] for _ in range(t))])
    assert cases["high"] == [["6"], *[["999"]] * 6]


def test_a_permutation_stays_one_and_an_interval_keeps_its_order():
    def read(lines):
        n, queries = lines.numbers((1, 300), (1, 200))
        assert len(set(lines.numbers(*[(1, n)] * n))) == n
        for _ in range(queries):
            left, right = lines.numbers((1, n), (1, n))
            assert left <= right

    def draw(draw):
        n, queries = draw.randint(3, 9), draw.randint(2, 9)
        ends = (sorted(draw.choices(range(1, n + 1), k=2)) for _ in range(queries))
        return [[n, queries], draw.sample(range(1, n + 1), n), *ends]

    cases = grown(read, draw)
    assert cases["random"][0] == ["300", "200"] and cases["high"][-1] == ["1", "300"]


def test_each_of_several_trees_becomes_a_long_path():
    def read(lines):
        total = 0
        for _ in range(lines.numbers((1, 40))[0]):
            (n,), reached = lines.numbers((2, 500)), {1}
            total += n
            assert total <= 1000, "the sum of N is over 1000"
            for _edge in range(n - 1):
                ends = set(lines.numbers((1, n), (1, n))) - reached
                assert len(ends) == 1
                reached |= ends

    def draw(draw):
        yield [tests := draw.randint(1, 4)]
        for _ in range(tests):
            yield [n := draw.randint(2, 8)]
            yield from ([draw.randint(1, child - 1), child] for child in range(2, n + 1))

    cases = grown(read, draw)
    assert cases["high"] == [["1"], ["500"], *(list(pair) for pair in pairwise(map(str, range(1, 501))))]
    assert (cases["many-large"][:2], cases["many-small"][0]) == ([["2"], ["500"]], ["40"])


def test_each_kind_of_query_has_its_own_bounds():
    def read(lines):
        for _ in range(lines.numbers((1, 100))[0]):
            if lines.left[-1].startswith("1"):
                lines.numbers((1, 1), (0, 55))
            else:
                lines.numbers((2, 2), (0, 66), (0, 77))

    def draw(draw):
        yield [count := draw.randint(3, 9)]
        yield from ([kind, *draw.choices(range(9), k=kind)] for kind in draw.choices((1, 2), k=count))

    high = grown(read, draw)["high"]
    assert high[0] == ["100"] and {("1", "55"), ("2", "66", "77")} <= set(map(tuple, high))


def a_room(draw):
    height, width = draw.randint(4, 8), draw.randint(4, 8)
    inside = [draw.choices("..#", k=width - 2) for _ in range(height - 2)]
    draw.choice(inside)[draw.randrange(width - 2)] = "S"
    return [[height, width], ["#" * width], *([f"#{''.join(row)}#"] for row in inside), ["#" * width]]


def read_room(lines, cells=10**9):
    height, width = lines.numbers((3, 41), (3, 60))
    assert height * width <= cells
    rows = [lines.words(1)[0] for _ in range(height)]
    assert {len(row) for row in rows} == {width} and "".join(rows).count("S") == 1
    assert set(rows[0] + rows[-1] + "".join(row[0] + row[-1] for row in rows)) == {"#"}


def test_a_grid_is_open_full_and_winding_within_its_border():
    cases = grown(read_room, a_room)
    floors = {name: [[cell != "#" for cell in row] for (row,) in lines[1:]] for name, lines in cases.items()}
    assert [sum(map(sum, floors[name])) for name in ("open", "full")] == [39 * 58, 1]
    assert distance(floors["winding"], (1, 1)).max() == 20 * 58 + 19 - 1


def test_sizes_that_share_a_bound_are_also_tried_lopsided():
    cases = grown(lambda lines: read_room(lines, cells=625), a_room)
    assert {("3", "60"), ("25", "25")} <= {tuple(lines[0]) for lines in cases.values()}
