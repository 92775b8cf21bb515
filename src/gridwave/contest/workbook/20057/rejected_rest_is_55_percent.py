"""The rest is taken as 55%, which loses what the rounding of the shares left over."""

from gridwave.contest.workbook.reference import run_changed

run_changed(20057, {"c + dc, rest)": "c + dc, whole * 55 // 100)"})
