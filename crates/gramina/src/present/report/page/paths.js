// Runs a string through an automaton, without its smoothing.

/**
 * The ways to one state: their total probability, and the likeliest of them.
 * @typedef {{sum: number, best: number, state: number, edge?: Edge, before?: Ways}} Ways
 */

/**
 * `live` has the states after the `read` symbols, which are all unless the next has no transition.
 * Their probabilities are scaled to sum to 1, and `bits` is the base-2 logarithm of the scale.
 * @typedef {{live: Ways[], read: number, bits: number}} Run
 */

/**
 * The forward algorithm, with Viterbi's beside it.
 * @param {State[]} states
 * @param {number[]} string
 * @returns {Run}
 */
export function run(states, string) {
  /** @type {Ways[]} */
  let live = states.flatMap(({ start }, state) =>
    start ? { sum: start, best: start, state } : [],
  );
  let bits = 0;
  for (const [read, symbol] of string.entries()) {
    const next = advance(states, live, symbol);
    const total = next.reduce((total, ways) => total + ways.sum, 0);
    if (!total) return { live, read, bits };
    const top = next.reduce((top, ways) => Math.max(top, ways.best), 0);
    live = next.map((ways) => ({ ...ways, sum: ways.sum / total, best: ways.best / top }));
    bits += Math.log2(total);
  }
  return { live, read: string.length, bits };
}

/**
 * @param {State[]} states
 * @param {Ways[]} live
 * @param {number} wanted
 */
function advance(states, live, wanted) {
  /** @type {Map<number, Ways>} */
  const next = new Map();
  for (const before of live) {
    for (const edge of states[before.state].edges) {
      const [symbol, state, probability] = edge;
      if (symbol !== wanted) continue;
      const ways = next.get(state) ?? { sum: 0, best: -1, state };
      const best = before.best * probability;
      ways.sum += before.sum * probability;
      next.set(state, best > ways.best ? { ...ways, best, edge, before } : ways);
    }
  }
  return [...next.values()].sort((a, b) => a.state - b.state);
}

/**
 * The likeliest path of a run, from its start. One that can end wins, and the last on a tie.
 * @param {State[]} states
 * @param {Run} run
 */
export function likeliestPath(states, { live }) {
  const canEnd = live.some(({ state }) => states[state].end);
  const worth = (/** @type {Ways} */ { best, state }) => best * (canEnd ? states[state].end : 1);
  /** @type {Ways[]} */
  const path = [];
  /** @type {Ways | undefined} */
  let ways = live.reduce((a, b) => (worth(b) >= worth(a) ? b : a));
  for (; ways; ways = ways.before) path.push(ways);
  return path.reverse();
}

/**
 * The symbols that can come after a run, the likeliest first.
 * @param {State[]} states
 * @param {Run} run
 */
export function nextSymbols(states, { live }) {
  /** @type {Map<number, number>} */
  const chances = new Map();
  for (const { state, sum } of live) {
    for (const [symbol, , probability] of states[state].edges) {
      chances.set(symbol, (chances.get(symbol) ?? 0) + sum * probability);
    }
  }
  return [...chances].sort((a, b) => b[1] - a[1]).map(([symbol]) => symbol);
}
