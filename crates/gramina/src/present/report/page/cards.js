// What happens when a reader picks a row, a state or an edge: it is lit, and its card opens.

import { byId, closest } from "./dom.js";
import { light } from "./picture.js";
import { change, currentScene, state } from "./state.js";
import { reveal } from "./viewport.js";

/**
 * What has opened the card, and gets the focus back.
 * @type {HTMLElement | SVGElement | null}
 */
let opener = null;

/** @type {string | undefined} */
let shownCard;

export function listenForPicks() {
  document.addEventListener("click", (event) => {
    const showAll = closest(event, ".show-all");
    showAll?.setAttribute(
      "aria-expanded",
      String(showAll.getAttribute("aria-expanded") !== "true"),
    );
    pickTarget(closest(event, "[data-action]"));
  });
  document.addEventListener("keydown", (event) => {
    const part = closest(event, "svg [data-action]");
    if (event.key === "Escape" && state.action) {
      closeCard();
    } else if (part && (event.key === "Enter" || event.key === " ")) {
      event.preventDefault();
      pickTarget(part);
    }
  });
  byId("close").addEventListener("click", closeCard);
}

/** @param {HTMLElement | SVGElement | null} target */
function pickTarget(target) {
  if (!target?.dataset.action) return;
  if (target.dataset.action === JSON.stringify(state.action) && !state.action?.card) {
    change({ action: null });
  } else {
    pick(JSON.parse(target.dataset.action), target);
  }
}

/**
 * @param {Action} action
 * @param {HTMLElement | SVGElement} source is what was picked.
 */
export function pick(action, source) {
  if (!byId("card").contains(source)) opener = source;
  change({ action, scene: action.scene, isReplaying: false });
  const { parts } = lightWithDetail(action);
  if (!(source instanceof SVGElement)) reveal(parts);
  if (action.card) byId("card").focus();
  // The card may have covered it.
  if (source instanceof HTMLElement) source.scrollIntoView({ block: "nearest" });
}

/**
 * Lights an action, at the least further detail that shows any of its marks.
 * @param {Action} action
 */
function lightWithDetail({ path = [], marks = [] }) {
  const details = state.details;
  for (let detail = details[state.scene]; detail < currentScene().stops.length; detail++) {
    change({ details: details.with(state.scene, detail) });
    const lit = light(path, marks);
    if (lit.marked.length || !marks.length) return lit;
  }
  change({ details });
  return light(path, marks);
}

function closeCard() {
  change({ action: null });
  (opener?.isConnected ? opener : byId("canvas")).focus();
}

export function paintCard() {
  const picked = JSON.stringify(state.action);
  for (const each of byId("panel").querySelectorAll("[data-action]")) {
    each.setAttribute("aria-current", String(each.getAttribute("data-action") === picked));
  }
  const id = state.action?.card;
  byId("card").hidden = !id;
  if (id && id !== shownCard) {
    const template = /** @type {HTMLTemplateElement} */ (byId(id));
    byId("card-title").textContent = template.dataset.title ?? "";
    byId("card-body").replaceChildren(template.content.cloneNode(true));
    byId("card").scrollTop = 0;
  }
  shownCard = id;
}
