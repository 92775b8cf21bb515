"""Work a replay page as a reader does, and read only what a reader sees: text and pixels."""

import os
import re
from contextlib import contextmanager
from typing import NamedTuple

DESKTOP = {"width": 1100, "height": 720}
PHONE = {"width": 390, "height": 664}
SIDEWAYS = {"width": 667, "height": 320}
PATIENCE = 30_000  # milliseconds, for a loaded machine
FIREFOX = os.environ.get("GRIDWAVE_FIREFOX")

# Reading from a copy leaves the page's own canvas as the browser set it up.
PIXELS = """(canvas) => {
  const pen = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d", { willReadFrequently: true });
  pen.drawImage(canvas, 0, 0);
  return pen.getImageData(0, 0, canvas.width, canvas.height);
}"""

# Hover all over the board. The pixel is taken below the middle of the cell, clear of its number.
SURVEY = f"""(board) => {{
  const [tip, cursor] = [".tip", ".cursor"].map((kind) => board.parentNode.querySelector(kind));
  const {{ data, width }} = ({PIXELS})(board);
  const box = board.getBoundingClientRect();
  const seen = new Map();
  let stride = 8;
  for (let clientY = box.top + 1; clientY < box.bottom; clientY += stride) {{
    for (let clientX = box.left + 1; clientX < box.right; clientX += stride) {{
      board.dispatchEvent(new PointerEvent("pointermove", {{ clientX, clientY }}));
      if (tip.hidden) continue;
      const cell = cursor.getBoundingClientRect();
      const [x, y] = [cell.left + cell.width / 2, cell.top + cell.height / 2];
      const at = 4 * (Math.floor(y + cell.height * 0.27 - box.top) * width + Math.floor(x - box.left));
      seen.set(tip.lastChild.textContent, [tip.firstChild.textContent, [...data.slice(at, at + 3)], x, y]);
      stride = cell.width - 2;
    }}
  }}
  board.dispatchEvent(new PointerEvent("pointerleave", {{ pointerType: "mouse" }}));
  return [...seen];
}}"""

# The count and the mean place of the pixels of one colour.
SPOT = f"""(canvas, colour) => {{
  const {{ data, width }} = ({PIXELS})(canvas);
  let [count, x, y] = [0, 0, 0];
  for (let at = 0; at < data.length / 4; at++) {{
    if (data[4 * at + 3] < 255 || colour.some((value, channel) => data[4 * at + channel] !== value)) continue;
    [count, x, y] = [count + 1, x + (at % width), y + Math.floor(at / width)];
  }}
  const {{ left, top }} = canvas.getBoundingClientRect();
  return [count, left + x / (count || 1), top + y / (count || 1)];
}}"""

# Playwright has no fingers for Firefox, so there the page gets their events from a script.
FINGERS = """(canvas, frames) => {
  const send = (type, frame) => frame.forEach(([clientX, clientY], finger) => canvas.dispatchEvent(
    new PointerEvent(type, {
      clientX, clientY, pointerId: 9 + finger, isPrimary: !finger, pointerType: "touch", bubbles: true,
    }),
  ));
  frames.forEach((frame, index) => send(index ? "pointermove" : "pointerdown", frame));
  send("pointerup", frames.at(-1));
}"""

# What is not wholly on the screen, lies under something else, or has its text cut short.
OBSCURED = """(selectors) => selectors.filter((selector) => {
  const parts = [...document.querySelectorAll(selector)].filter((part) => part.getClientRects().length);
  return !parts.length || parts.some((part) => {
    const { left, top, right, bottom } = part.getBoundingClientRect();
    const corners = [[left + 6, top + 6], [right - 6, bottom - 6]];
    const covered = corners.some((at) => !part.contains(document.elementFromPoint(...at)));
    return covered || part.scrollWidth > part.clientWidth + 1;
  });
})"""

# Keep what is written on the board from now on, with where it lies on the screen.
EAVESDROP = """(board) => {
  const pen = board.getContext("2d");
  const { left, top } = board.getBoundingClientRect();
  window.written = [];
  pen.fillText = (text, x, y) => written.push([text, left + x, top + y]);
}"""


class Cell(NamedTuple):
    tip: str
    colour: list[int]
    x: float
    y: float


class Spot(NamedTuple):
    pixels: int
    x: float
    y: float


def numbers(text):
    return [int(number.replace(",", "")) for number in re.findall(r"\d+(?:,\d{3})*", text)]


@contextmanager
def no_complaints(page, address):
    complaints = []
    listeners = {
        "console": lambda message: complaints.append(message.text),
        "pageerror": lambda error: complaints.append(error.stack),
        "request": lambda sent: sent.url.startswith(address) or complaints.append(sent.url),
    }
    for event, listener in listeners.items():
        page.on(event, listener)
    yield
    page.evaluate("0")  # hear what is still on its way
    for event, listener in listeners.items():
        page.remove_listener(event, listener)
    assert complaints == []


class Replay:
    def __init__(self, page):
        self.page = page
        self.wait()

    def wait(self):
        self.page.locator(".ready").wait_for()

    def text(self, selector):
        return self.page.locator(selector).text_content()

    def texts(self, selector):
        return self.page.locator(selector).all_text_contents()

    def answer(self, which="#answer"):
        return tuple(map(int, self.texts(f"{which} b")))

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def click(self, name):
        self.page.get_by_role("button", name=name).click()

    def touch(self, *frames, canvas="#board"):
        """Put fingers down at the first frame's places, move them through the others, and lift them."""
        if FIREFOX:
            self.page.locator(canvas).evaluate(FINGERS, [list(map(list, frame)) for frame in frames])
            return
        session = self.page.context.new_cdp_session(self.page)
        for index, frame in enumerate([*frames, []]):
            kind = "touchEnd" if not frame else "touchMove" if index else "touchStart"
            points = [{"x": x, "y": y, "id": finger} for finger, (x, y) in enumerate(frame)]
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        session.detach()
        self.settle()

    def tap(self, locator):
        (locator.click if FIREFOX else locator.tap)()

    def settle(self):
        self.page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")

    def resize(self, size):
        self.page.set_viewport_size(size)
        self.settle()

    def reopen(self, size, link):
        """Follow a link on another screen."""
        self.page.goto("about:blank")
        self.page.set_viewport_size(size)
        self.page.goto(link)
        self.wait()

    def obscured(self, *selectors):
        return self.page.evaluate(OBSCURED, selectors)

    def writing(self, canvas="#board"):
        """Each text that is drawn on a canvas at the next change, with its place on the screen."""
        self.page.locator(canvas).evaluate(EAVESDROP)
        return lambda: self.page.evaluate("written.splice(0)")

    def box(self, selector):
        return self.page.locator(selector).bounding_box()

    @property
    def fragment(self):
        return self.page.evaluate("location.hash")

    @property
    def playing(self):
        return self.page.locator("#play").get_attribute("aria-label") == "Pause"

    def scrub(self, time):
        self.page.locator("#scrubber").fill(str(time))

    @property
    def time(self):
        return numbers(self.text("#clock"))[0]

    def colour(self, name):
        style = "(name) => getComputedStyle(document.body).getPropertyValue(name)"
        return list(bytes.fromhex(self.page.evaluate(style, f"--{name}").strip("# ")))

    def spot(self, name, canvas="#board"):
        return Spot(*self.page.locator(canvas).evaluate(SPOT, self.colour(name)))

    def at(self, spot):
        """The coordinates that hovering over a place gives."""
        self.page.mouse.move(spot.x, spot.y)
        found = tuple(numbers(self.text("#tip span")))
        self.page.mouse.move(0, 0)
        return found

    def picture(self, canvas="#board"):
        return self.page.locator(canvas).evaluate("(canvas) => canvas.toDataURL()")

    def survey(self, canvas="#board"):
        """Each cell in sight, by the coordinates that hovering gives."""
        found = self.page.locator(canvas).evaluate(SURVEY)
        return {tuple(numbers(where)): Cell(*cell) for where, cell in found}
