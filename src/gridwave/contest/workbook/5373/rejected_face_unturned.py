"""The stickers around a face move, but the face's own stay."""

from gridwave.contest.workbook.reference import run_changed

run_changed(5373, {"2 * way": "0"})
