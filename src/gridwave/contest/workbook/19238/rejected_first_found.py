"""The first passenger that the search meets is taken. No order of the directions settles all ties."""

from gridwave.contest.workbook.reference import run_changed

run_changed(
    19238,
    {
        "min((moves.get(cell, UNREACHED), cell) for cell in goals)": "[*met, (UNREACHED, min(goals))][0]",
        "(city, taxi)\n": "(city, taxi); met = [(moves[cell], cell) for cell in moves if cell in goals]\n",
    },
)
