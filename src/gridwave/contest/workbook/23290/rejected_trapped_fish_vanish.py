"""A fish that cannot move is not put on the new grid."""

from gridwave.contest.workbook.reference import run_changed

run_changed(
    23290,
    {
        "return cell, direction": "return (0, 0), 0",
        "counts = by_cell(moved)": "del moved[(0, 0), 0]; counts = by_cell(moved)",
    },
)
