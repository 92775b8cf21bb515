"""A piece that turns back onto a red cell treats it as white."""

from gridwave.contest.workbook.reference import run_changed

run_changed(
    17837,
    {
        "if self.is_barred(*self.ahead(piece)):": "if turned := self.is_barred(*self.ahead(piece)):",
        "== RED:": "== RED and not turned:",
    },
)
