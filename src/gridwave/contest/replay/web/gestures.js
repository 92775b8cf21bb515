// Tell a tap from a drag and a pinch, with a mouse or with fingers.

const SLACK = 6; // pixels that a tap may wander

/**
 * Where the pointers are on average, and how far apart the first two.
 * @param {Map<number, Point>} pointers
 */
function grip(pointers) {
  const [[x, y], [otherX, otherY] = [x, y]] = pointers.values();
  return { x: (x + otherX) / 2, y: (y + otherY) / 2, reach: Math.hypot(x - otherX, y - otherY) || 1 };
}

/**
 * @param {HTMLElement} element
 * @param {(at: Point) => (dx: number, dy: number, stretch: number) => void} begin gives the handler of the
 *   whole movement from a place in the element. It is asked again whenever a finger lands or lifts.
 * @param {(event: PointerEvent) => void} tap
 */
export function onGestures(element, begin, tap = () => {}) {
  /** @type {Map<number, Point>} */
  const pointers = new Map();
  let start = { x: 0, y: 0, reach: 1 };
  /** @type {ReturnType<typeof begin> | null} */
  let follow = null;
  let moved = false;

  const restart = () => {
    const { left, top } = element.getBoundingClientRect();
    start = grip(pointers);
    follow = begin([start.x - left, start.y - top]);
  };
  element.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    if (event.isPrimary) pointers.clear();
    pointers.set(event.pointerId, [event.clientX, event.clientY]);
    moved = pointers.size > 1;
    restart();
  });
  addEventListener("pointermove", (event) => {
    if (!pointers.has(event.pointerId)) return;
    pointers.set(event.pointerId, [event.clientX, event.clientY]);
    const { x, y, reach } = grip(pointers);
    moved ||= Math.hypot(x - start.x, y - start.y) > SLACK;
    if (moved) follow?.(x - start.x, y - start.y, reach / start.reach);
  });
  /** @param {PointerEvent} event */
  const end = (event) => {
    if (!pointers.delete(event.pointerId)) return;
    if (pointers.size) restart();
    else if (!moved && event.type === "pointerup") tap(event);
  };
  // A tap may move the page's parts, and the click that follows a touch would go to whatever is there by then.
  element.addEventListener("touchend", (event) => event.cancelable && event.preventDefault());
  addEventListener("pointerup", end);
  addEventListener("pointercancel", end);
}
