// Which part of the picture is in view. Lengths are in pixels, and were chosen by eye.

import { byId } from "./dom.js";

const MIN_SCALE = 0.02;
const MAX_SCALE = 6;
/** Fitting enlarges a small picture no more than this. */
const MAX_FIT_SCALE = 1.4;
/** A picture opens whole if that takes no smaller a scale. Otherwise it opens at its start, or at what is marked. */
const MIN_WHOLE_SCALE = 0.5;
const OPENING_SCALE = 0.8;
/** So much of the picture always stays in view, and so much room is left around what is revealed. */
const MARGIN = 40;

export const canvas = byId("canvas");

export const view = {
  x: 0,
  y: 0,
  scale: 1,
  /** Until the reader moves it, the view follows the size of the window. */
  mode: /** @type {"opening" | "whole" | "moved"} */ ("opening"),
};

/** @param {Partial<typeof view>} next */
export function moveTo(next) {
  Object.assign(view, next);
  const svg = canvas.querySelector("svg");
  if (!svg) return;
  const { width, height } = svg.viewBox.baseVal;
  view.x = clamp(view.x, MARGIN - width * view.scale, canvas.clientWidth - MARGIN);
  view.y = clamp(view.y, MARGIN - height * view.scale, canvas.clientHeight - MARGIN);
  svg.style.transform = `translate(${view.x}px, ${view.y}px) scale(${view.scale})`;
}

/**
 * @param {number} right
 * @param {number} down
 */
export function pan(right, down) {
  moveTo({ x: view.x + right, y: view.y + down, mode: "moved" });
}

/**
 * @param {number} factor
 * @param {{x: number, y: number}} around is a point of the window that stays where it is.
 */
export function zoom(factor, around = centreOf(canvas)) {
  const { left, top } = canvas.getBoundingClientRect();
  const [x, y] = [around.x - left, around.y - top];
  const scale = clamp(view.scale * factor, Math.min(MIN_SCALE, view.scale), MAX_SCALE);
  const ratio = scale / view.scale;
  moveTo({ x: x + (view.x - x) * ratio, y: y + (view.y - y) * ratio, scale, mode: "moved" });
}

/** @param {"opening" | "whole"} mode */
export function fit(mode) {
  const svg = canvas.querySelector("svg");
  const start =
    canvas.querySelector(".label.marked, .state.marked") ?? canvas.querySelector(".state");
  if (!svg || !(start instanceof SVGGElement)) return;
  const { x, y, width, height } = svg.viewBox.baseVal;
  const whole = Math.min(MAX_FIT_SCALE, canvas.clientWidth / width, canvas.clientHeight / height);
  const isWhole = mode === "whole" || whole >= MIN_WHOLE_SCALE;
  const scale = isWhole ? whole : OPENING_SCALE;
  const box = start.getBBox();
  moveTo({
    x: offset(canvas.clientWidth, width * scale, (box.x - x) * scale),
    y: offset(canvas.clientHeight, height * scale, (box.y - y) * scale),
    scale,
    mode,
  });
}

/**
 * Where a picture of this `size` starts along one axis, with `point` as near the middle as fills the `space`.
 * @param {number} space
 * @param {number} size
 * @param {number} point
 */
function offset(space, size, point) {
  return size <= space ? (space - size) / 2 : clamp(space / 2 - point, space - size, 0);
}

/**
 * Calls `replace`, which changes the picture. The state nearest the middle stays where it is.
 * @param {() => void} replace
 */
export function keepingPlace(replace) {
  const middle = centreOf(canvas);
  const distance = (/** @type {{x: number, y: number}} */ { x, y }) =>
    Math.hypot(x - middle.x, y - middle.y);
  const states = [...canvas.querySelectorAll(".state")];
  const places = states.map((state) => ({
    id: state.getAttribute("data-state"),
    ...centreOf(state),
  }));
  places.sort((a, b) => distance(a) - distance(b));
  replace();
  if (view.mode !== "moved") return fit(view.mode);
  moveTo({});
  for (const { id, x, y } of places) {
    const same = canvas.querySelector(`[data-state="${id}"]`);
    if (!same) continue;
    // One that was out of view comes to the middle, or nothing might be left to see.
    const place = isInView({ x, y }) ? { x, y } : middle;
    return pan(place.x - centreOf(same).x, place.y - centreOf(same).y);
  }
  fit("opening");
}

/**
 * Brings the first of `parts` to the middle, unless it is in view.
 * @param {Element[]} parts
 */
export function reveal(parts) {
  if (!parts.length || isInView(centreOf(parts[0]))) return;
  const [middle, part] = [centreOf(canvas), centreOf(parts[0])];
  pan(middle.x - part.x, middle.y - part.y);
}

export function followResizing() {
  let room = { width: canvas.clientWidth, height: canvas.clientHeight };
  new ResizeObserver(() => {
    const [width, height] = [canvas.clientWidth, canvas.clientHeight];
    const hasChanged = width !== room.width || height !== room.height;
    if (hasChanged && view.mode === "moved") {
      pan((width - room.width) / 2, (height - room.height) / 2);
    } else if (hasChanged && view.mode !== "moved") {
      fit(fitsIn(room) ? "whole" : view.mode);
    }
    room = { width, height };
  }).observe(canvas);
}

/**
 * Whether all the picture, at its present scale, fits in so much `room`.
 * @param {{width: number, height: number}} room
 */
function fitsIn(room) {
  const size = canvas.querySelector("svg")?.getBoundingClientRect();
  return size && size.width <= room.width + 1 && size.height <= room.height + 1;
}

/** @param {{x: number, y: number}} point */
function isInView({ x, y }) {
  const { left, right, top, bottom } = canvas.getBoundingClientRect();
  const margin = MARGIN / 2;
  return left + margin < x && x < right - margin && top + margin < y && y < bottom - margin;
}

/** @param {Element} part */
function centreOf(part) {
  const { x, y, width, height } = part.getBoundingClientRect();
  return { x: x + width / 2, y: y + height / 2 };
}

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
function clamp(value, least, most) {
  return Math.min(most, Math.max(least, value));
}
