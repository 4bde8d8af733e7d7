// Works out which states and arrows of a picture stand for a path or a mark.

/**
 * The places of the arrows along a path of states, and whether they cover all of it. A transition may
 * belong to several arrows, so each part of the path takes the one that follows it farthest.
 * @param {Arrow[]} arrows
 * @param {number[]} path
 */
export function arrowsAlong(arrows, path) {
  const reach = (/** @type {Arrow} */ { steps }, /** @type {number} */ start) => {
    let end = start;
    while (steps.some(([from, , to]) => from === path[end] && to === path[end + 1])) end++;
    return end;
  };
  /** @type {number[]} */
  const places = [];
  let isWhole = true;
  for (let at = 0; at < path.length - 1;) {
    const ends = arrows.map((arrow) => reach(arrow, at));
    const end = Math.max(at, ...ends);
    if (end > at) places.push(ends.indexOf(end));
    else isWhole = false;
    at = Math.max(end, at + 1);
  }
  return { places, isWhole };
}

/**
 * The places of the arrows that a mark points out.
 * @param {Arrow[]} arrows
 * @param {Mark} mark
 */
export function markedArrows(arrows, { from, symbol }) {
  if (symbol === null) return [];
  const sources = from && new Set(from);
  const isMarked = (/** @type {Arrow["steps"][0]} */ [source, own]) =>
    own === symbol && (sources?.has(source) ?? true);
  return arrows.flatMap(({ steps }, place) => (steps.some(isMarked) ? place : []));
}

/**
 * The places of the arrows that a `state` is folded into.
 * @param {Arrow[]} arrows
 * @param {number} state
 */
export function arrowsThrough(arrows, state) {
  return arrows.flatMap(({ steps }, place) =>
    steps.some(([from]) => from === state) ? place : [],
  );
}
