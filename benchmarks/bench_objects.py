"""Waves within the objects of a label image, beside one wave over the same cells."""

from functools import partial

import gridwave
from benchmarks.harness import SHARED, in_turns, report

NEURONS = SHARED / "data/neurons"


def main() -> None:
    if not NEURONS.is_dir():
        print("skipped: there is no ../shared/data/neurons")
        return
    image, seeds = gridwave.read(NEURONS / "labels.tif"), gridwave.read(NEURONS / "seeds.tif").values != 0
    objects = gridwave.Map(image, within_labels=True, connectivity=3)
    whole = gridwave.Map(image.values != 0, geometry=image.geometry, connectivity=3)
    apart, together = in_turns(partial(objects.spread, seeds), partial(whole.spread, seeds))
    measured = f"{apart:.2f} s, {apart / together:.1f}x one wave"
    report("327 neurons, each within its label", measured, "at most 1.5x", apart <= 1.5 * together)


if __name__ == "__main__":
    main()
