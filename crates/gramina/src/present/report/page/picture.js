// Shows the picture for the scene and the detail that are chosen, and lights parts of it.

import { byId, element } from "./dom.js";
import { arrowsAlong, arrowsThrough, markedArrows } from "./lights.js";
import { currentScene, currentStop, data, state } from "./state.js";
import { canvas, keepingPlace } from "./viewport.js";

/** @type {Stop | undefined | null} */
let shownStop = null;

export function paintPicture() {
  const stop = currentStop();
  const showsDuration = state.showsDuration && currentScene().hasDurations;
  byId("key").hidden = !stop;
  if (stop) paintKey(stop, showsDuration);
  if (stop !== shownStop) keepingPlace(() => (stop ? draw(stop) : drawNothing()));
  shownStop = stop;
  canvas.classList.toggle("by-duration", showsDuration);
  for (const figure of partsOf(".figure[data-duration]")) {
    figure.dataset.frequency ??= figure.textContent ?? "";
    figure.textContent = figure.dataset[showsDuration ? "duration" : "frequency"] ?? "";
  }
}

/** @param {Stop} stop */
function draw({ svg, arrows }) {
  // Its text was escaped when it was written.
  canvas.innerHTML = svg;
  for (const edge of partsOf(".edge[data-time]")) {
    edge.style.setProperty("--time", edge.dataset.time ?? "");
  }
  if (state.isReplaying) return;
  for (const part of partsOf(".state")) {
    const id = Number(part.dataset.state);
    const card = `state-${state.scene}-${id}`;
    makeButton(part, { scene: state.scene, card, marks: [{ from: [id], symbol: null }] });
  }
  for (const [place, { card, steps }] of arrows.entries()) {
    const [edge, label] = partsOf(`[data-edge="${place}"]`);
    const [from, symbol, to] = steps[0];
    const lit = symbol === null ? { path: [from, to] } : { marks: [{ from: [from], symbol }] };
    const action = { scene: state.scene, card: card ?? undefined, ...lit };
    edge.dataset.action = JSON.stringify(action);
    label?.setAttribute("aria-description", `From state ${from} to state ${edge.dataset.to}`);
    if (label) makeButton(label, action);
  }
}

function drawNothing() {
  const first = data.steps.findIndex(({ scene }, step) => step > state.step && scene.stops.length);
  const later = first < 0 ? "" : ` The next picture is at step ${first}.`;
  const why = state.isReplaying
    ? `At this step the automaton has too many states to draw.${later}`
    : "This model is made of several automata, so it has no picture.";
  canvas.replaceChildren(element("p", why));
}

/**
 * @param {SVGElement} part
 * @param {Action} action
 */
function makeButton(part, action) {
  part.dataset.action = JSON.stringify(action);
  part.setAttribute("role", "button");
  part.tabIndex = 0;
}

/**
 * @param {Stop} stop
 * @param {boolean} showsDuration
 */
function paintKey({ caption, legend }, showsDuration) {
  const lines = caption.length ? caption : ["Showing every state and transition"];
  const measure = showsDuration ? ["Heavier and darker edges take more of all the time"] : [];
  byId("caption").textContent = `${[...measure, ...lines].join(". ")}.`;
  const entry = (/** @type {Stop["legend"][0]} */ [icon, text]) => {
    const item = element("li", text);
    item.insertAdjacentHTML("afterbegin", icon);
    return item;
  };
  byId("legend").replaceChildren(...legend.map(entry));
}

/**
 * Lights a path and some marks, and nothing else. Returns the parts that are worth bringing into view,
 * the best first, and whether all the path is drawn.
 * @param {number[]} path
 * @param {Mark[]} marks
 */
export function light(path, marks) {
  const arrows = currentStop()?.arrows ?? [];
  const ofArrow = (/** @type {number} */ place) => partsOf(`[data-edge="${place}"]`).reverse();
  const ofState = (/** @type {number} */ id) => partsOf(`[data-state="${id}"]`);
  const ofMark = (/** @type {Mark} */ mark) => {
    const own = markedArrows(arrows, mark).flatMap(ofArrow);
    const sources = mark.from ?? [];
    const states = own.length ? own : sources.flatMap(ofState);
    return states.length
      ? states
      : sources.flatMap((id) => arrowsThrough(arrows, id).flatMap(ofArrow));
  };
  const { places, isWhole } = arrowsAlong(arrows, path);
  const states = path.flatMap(ofState);
  const marked = marks.flatMap(ofMark);
  for (const part of partsOf(".on, .marked")) part.classList.remove("on", "marked");
  for (const part of [...states, ...places.flatMap(ofArrow)]) part.classList.add("on");
  for (const part of marked) part.classList.add("marked");
  return { marked, parts: [...marked, ...states.reverse()], isWhole };
}

/** @param {string} selector */
function partsOf(selector) {
  return /** @type {SVGElement[]} */ ([...canvas.querySelectorAll(selector)]);
}
