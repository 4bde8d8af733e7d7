// The box in which a reader tries strings. It also decides what is lit, since a typed path is.

import { button, byId, inputById } from "./dom.js";
import { light } from "./picture.js";
import { change, currentScene, state } from "./state.js";
import { Trial } from "./verdict.js";
import { reveal } from "./viewport.js";

/** The most symbols that are offered next. Only a distribution has likeliest ones. */
const MAX_OFFERED = { distribution: 8, acceptor: 30, machine: 30 };
/** The most states of a path that are named. */
const MAX_NAMED_STATES = 60;

export function listenForStrings() {
  byId("string").addEventListener("input", () => type(inputById("string").value));
}

/** @param {string} text */
function type(text) {
  change({ text, action: null });
  const { runner } = currentScene();
  if (runner && text.trim()) reveal(light(new Trial(runner, text).path, []).parts);
}

export function paintTrial() {
  const { runner, marks } = currentScene();
  const trial = runner && new Trial(runner, state.text);
  const typed = state.text.trim() ? trial : null;
  const { isWhole } = light(typed?.path ?? [], typed ? [] : marks);
  if (state.action) light(state.action.path ?? [], state.action.marks ?? []);

  byId("string-part").hidden = !trial;
  if (!trial) return;
  byId("string-label").textContent = `Try ${nounOf(runner)}`;
  inputById("string").placeholder = `Such as ${runner.example}`;
  if (inputById("string").value !== state.text) inputById("string").value = state.text;
  byId("verdict").textContent = typed?.verdict() ?? "";
  byId("path").textContent = typed ? spellPath(typed.path, isWhole) : "";
  offer(trial);
}

/** @param {Runner} runner */
function nounOf({ family, split }) {
  if (family === "machine") return "some inputs";
  return family === "distribution" && split === "words" ? "a case" : "a string";
}

/**
 * @param {number[]} path
 * @param {boolean} isWhole
 */
function spellPath(path, isWhole) {
  const states = path.length > MAX_NAMED_STATES ? ["…", ...path.slice(-MAX_NAMED_STATES)] : path;
  return `Path: ${states.join(" → ")}${isWhole ? "" : " (not all of it is drawn)"}`;
}

/**
 * Offers what can come next and, while the box is empty, the example.
 * @param {Trial} trial
 */
function offer(trial) {
  const choices = byId("expected");
  const hadFocus = choices.contains(document.activeElement);
  const read = trial.names.slice(0, trial.run.read);
  const adding = (/** @type {string} */ name) =>
    button(name === " " ? "␣" : name, () => type(trial.alphabet.spell([...read, name])));
  const all = trial.next();
  const next = all.slice(0, MAX_OFFERED[trial.runner.family]).map(adding);
  const more = all.length > next.length ? `and ${all.length - next.length} more` : "";
  const example = state.text.trim()
    ? []
    : [button("Try the example", () => type(trial.runner.example))];
  choices.replaceChildren(...example, next.length ? "Next: " : "", ...next, more);
  // The button that had it is gone.
  if (hadFocus) (next[0] ?? byId("string")).focus();
}
