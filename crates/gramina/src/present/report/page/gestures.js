// Moving the picture by mouse, touch and keyboard. Lengths are in pixels, and were chosen by eye.

import { byId, closest } from "./dom.js";
import { canvas, fit, pan, reveal, zoom } from "./viewport.js";

const ZOOM_STEP = 1.3;
const PAN_STEP = 60;
/** A turn of the wheel by this much zooms by a factor of e. */
const WHEEL_PER_ZOOM = 500;
/** A pointer that moves no more than this is a click. */
const CLICK_SLOP = 4;

/** @type {Record<string, () => void>} */
const KEYS = {
  ArrowLeft: () => pan(PAN_STEP, 0),
  ArrowRight: () => pan(-PAN_STEP, 0),
  ArrowUp: () => pan(0, PAN_STEP),
  ArrowDown: () => pan(0, -PAN_STEP),
  "+": () => zoom(ZOOM_STEP),
  "=": () => zoom(ZOOM_STEP),
  "-": () => zoom(1 / ZOOM_STEP),
  0: () => fit("whole"),
};

/** @type {Map<number, {x: number, y: number}>} */
const pointers = new Map();

export function listenForGestures() {
  byId("in").addEventListener("click", KEYS["+"]);
  byId("out").addEventListener("click", KEYS["-"]);
  byId("fit").addEventListener("click", KEYS[0]);
  canvas.addEventListener("keydown", (event) => {
    if (!(event.key in KEYS) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    KEYS[event.key]();
  });
  canvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    zoom(Math.exp(-event.deltaY / WHEEL_PER_ZOOM), event);
  });
  canvas.addEventListener("pointerdown", (event) => {
    if (event.button === 0) pointers.set(event.pointerId, { x: event.x, y: event.y });
  });
  canvas.addEventListener("pointermove", drag);
  addEventListener("pointerup", (event) => pointers.delete(event.pointerId));
  addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));
  // Tabbing may reach a part that is out of view.
  byId("map").addEventListener("focusin", (event) => {
    const part = closest(event, "svg [role=button]:focus-visible");
    if (part) reveal([part]);
  });
}

/**
 * One pointer pans, and two pinch as well.
 * @param {PointerEvent} event
 */
function drag(event) {
  const last = pointers.get(event.pointerId);
  if (!last) return;
  const isDragging = canvas.hasPointerCapture(event.pointerId);
  if (!isDragging && Math.hypot(event.x - last.x, event.y - last.y) <= CLICK_SLOP) return;
  // The click at the end of a drag then goes to the canvas, and picks nothing.
  canvas.setPointerCapture(event.pointerId);
  const before = grip();
  pointers.set(event.pointerId, { x: event.x, y: event.y });
  const after = grip();
  pan(after.x - before.x, after.y - before.y);
  if (before.spread && after.spread) zoom(after.spread / before.spread, after);
}

/** The middle of the first two pointers, and the distance between them. */
function grip() {
  const [a, b = a] = pointers.values();
  return { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2, spread: Math.hypot(a.x - b.x, a.y - b.y) };
}
