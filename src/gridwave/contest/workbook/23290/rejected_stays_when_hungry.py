"""The best catch starts at 0, so the shark has no way when it can eat nothing."""

from gridwave.contest.workbook.reference import run_changed

run_changed(23290, {"shark = way[-1]": "shark = way[-1] if any(counts[cell] for cell in way) else shark"})
