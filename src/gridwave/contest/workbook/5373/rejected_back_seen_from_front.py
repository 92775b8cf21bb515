"""The back turns clockwise as seen from the front."""

from gridwave.contest.workbook.reference import run_changed

run_changed(5373, {'sign == "+"': '(sign == "+") != (face == "B")'})
