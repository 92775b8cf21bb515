"""The -1 that stands for a goal behind walls is used as a distance."""

from gridwave.contest.workbook.reference import run_changed

run_changed(19238, {".get(taxi, UNREACHED)": ".get(taxi, -1)"})
