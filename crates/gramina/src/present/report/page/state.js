// What the reader has chosen. Every control changes this, and every part of the page is drawn from it.

import { byId } from "./dom.js";

/** @type {Data} */
export const data = JSON.parse(byId("data").textContent ?? "");

export const state = {
  scene: data.opening,
  isReplaying: data.steps.length > 0,
  step: 0,
  /** The stop of the slider in each scene. */
  details: data.scenes.map((scene) => scene.opening),
  showsDuration: false,
  /** What is typed in the box of strings. */
  text: "",
  /** What was last picked, if it is still lit. */
  action: /** @type {Action | null} */ (null),
};

/** @type {(() => void)[]} */
const painters = [];

/** @param {() => void} painter is called after every change. */
export function onChange(painter) {
  painters.push(painter);
}

/** @param {Partial<typeof state>} changes */
export function change(changes) {
  Object.assign(state, changes);
  for (const paint of painters) paint();
}

export function currentScene() {
  return state.isReplaying ? data.steps[state.step].scene : data.scenes[state.scene];
}

/** @returns {Stop | undefined} */
export function currentStop() {
  return currentScene().stops[state.isReplaying ? 0 : state.details[state.scene]];
}
