"""The legs come in pairs, so the third leg of length N - 1, along the top row, is left out."""

from gridwave.contest.workbook.reference import run_changed

run_changed(20057, {"range(2 * n - 1)": "range(2 * n - 2)"})
