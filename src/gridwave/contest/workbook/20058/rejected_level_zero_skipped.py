"""A storm of level 0 turns nothing, so its melting is skipped too."""

from gridwave.contest.workbook.reference import run_changed

run_changed(20058, {"        melt(ice)": "        if level: melt(ice)"})
