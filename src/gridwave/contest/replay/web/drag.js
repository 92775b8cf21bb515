// Tell a drag from a tap, with a mouse or a finger.

const SLACK = 5; // pixels that a tap may wander

/**
 * @param {HTMLElement} element
 * @param {() => (dx: number, dy: number) => void} begin gives the handler of one drag's whole movement
 * @param {(event: PointerEvent) => void} tap
 */
export function onDrag(element, begin, tap = () => {}) {
  element.addEventListener("pointerdown", (down) => {
    if (down.button !== 0 || !down.isPrimary) return;
    const follow = begin();
    const ended = new AbortController();
    const options = { signal: ended.signal };
    let dragged = false;
    /** @param {PointerEvent} event */
    const move = (event) => {
      const [dx, dy] = [event.clientX - down.clientX, event.clientY - down.clientY];
      dragged ||= Math.hypot(dx, dy) > SLACK;
      if (dragged && event.isPrimary) follow(dx, dy);
    };
    /** @param {PointerEvent} event */
    const end = (event) => {
      ended.abort();
      if (!dragged && event.type === "pointerup") tap(event);
    };
    element.setPointerCapture(down.pointerId);
    element.addEventListener("pointermove", move, options);
    element.addEventListener("pointerup", end, options);
    element.addEventListener("pointercancel", end, options);
  });
}
