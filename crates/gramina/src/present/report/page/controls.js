// The switches, the sliders and the search for an activity.

import { pick } from "./cards.js";
import { button, byId, element, inputById } from "./dom.js";
import { change, currentScene, data, state } from "./state.js";
import { nearestName } from "./symbols.js";

/** The most activities that a search offers. */
const MAX_MATCHES = 8;

export function listenToControls() {
  const scenes = data.scenes.map(({ name }, scene) =>
    button(name || "The model", () => change({ scene, isReplaying: false, action: null })),
  );
  const replay = data.steps.length ? [button("The replay", () => goToStep(state.step))] : [];
  byId("scenes").replaceChildren(...scenes, ...replay);
  byId("scenes").hidden = scenes.length + replay.length < 2;
  byId("frequency").addEventListener("click", () => change({ showsDuration: false }));
  byId("duration").addEventListener("click", () => change({ showsDuration: true }));
  byId("detail").addEventListener("input", () => {
    change({ details: state.details.with(state.scene, inputById("detail").valueAsNumber) });
  });

  byId("step-part").hidden = !data.steps.length;
  byId("step").addEventListener("input", () => goToStep(inputById("step").valueAsNumber));
  byId("back").addEventListener("click", () => goToStep(state.step - 1));
  byId("next").addEventListener("click", () => goToStep(state.step + 1));

  byId("activity-part").hidden = !data.activities.length;
  byId("activity").addEventListener("input", search);
  byId("activity").addEventListener("keydown", ({ key }) => {
    if (key === "Enter") byId("matches").querySelector("button")?.click();
  });
}

/** @param {number} step */
function goToStep(step) {
  change({ step, isReplaying: true, action: null });
}

export function paintControls() {
  const { stops, hasDurations } = currentScene();
  const shown = state.isReplaying ? data.scenes.length : state.scene;
  for (const [place, each] of [...byId("scenes").children].entries()) {
    each.setAttribute("aria-pressed", String(place === shown));
  }
  byId("measures").hidden = !hasDurations;
  byId("frequency").setAttribute("aria-pressed", String(!state.showsDuration));
  byId("duration").setAttribute("aria-pressed", String(state.showsDuration));
  byId("detail-part").hidden = stops.length < 2;
  setSlider("detail", state.details[state.scene], stops.length);
  if (data.steps.length) paintStep();
}

function paintStep() {
  const { attempts, outcome } = data.steps[state.step];
  const last = data.steps.length - 1;
  setSlider("step", state.step, data.steps.length);
  byId("outcome").textContent = `Step ${state.step} of ${last}: ${outcome}`;
  byId("attempts").replaceChildren(...attempts.map((attempt) => element("li", attempt)));
  const focused = document.activeElement;
  byId("back").toggleAttribute("disabled", state.step === 0);
  byId("next").toggleAttribute("disabled", state.step === last);
  // A disabled button cannot keep the focus.
  if (focused?.hasAttribute("disabled")) byId("step").focus();
}

/**
 * @param {string} id
 * @param {number} value
 * @param {number} stops
 */
function setSlider(id, value, stops) {
  inputById(id).max = String(stops - 1);
  inputById(id).value = String(value);
}

/** Offers the activities that have the typed text in their names or, failing that, the nearest. */
function search() {
  const typed = inputById("activity").value.trim().normalize().toLowerCase();
  if (!typed) return byId("matches").replaceChildren();
  const found = data.activities.filter(([name]) => name.toLowerCase().includes(typed));
  found.sort(([a], [b]) => Number(b.toLowerCase() === typed) - Number(a.toLowerCase() === typed));
  const nearest = nearestName(
    typed,
    data.activities.map(([name]) => name),
  );
  const offered = found.length ? found : data.activities.filter(([name]) => name === nearest);
  const buttons = offered
    .slice(0, MAX_MATCHES)
    .map(([name, action]) => button(name, () => pick(action, byId("activity"))));
  byId("matches").replaceChildren(found.length ? "" : "None has that. The nearest: ", ...buttons);
}
