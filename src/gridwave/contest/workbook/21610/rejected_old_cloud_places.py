"""The baskets that make no cloud are those where the clouds were before they moved."""

from gridwave.contest.workbook.reference import run_changed

run_changed(
    21610,
    {
        "clouds = {((r": "before, clouds = clouds, {((r",
        "evaporate(water, clouds)": "evaporate(water, before)",
    },
)
