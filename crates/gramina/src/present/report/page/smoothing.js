// The probability of a string in a PDFA or a Markov chain that backs off, as `Pdfa` and `Markov` give it.

/**
 * Its base-2 logarithm. `uniform` is the probability of each event where nothing else is known.
 * @param {BackingOff} smoothing
 * @param {number[]} string
 * @param {number} uniform
 */
export function smoothedBits({ counts, chain }, string, uniform) {
  /** @type {Row | undefined} */
  let row = counts?.[0];
  let context = chain?.start ?? 0;
  let bits = 0;
  for (const symbol of string) {
    let lower = uniform;
    if (chain) [context, lower] = chainStep(chain, context, symbol, uniform);
    const edge = edgeOf(row, symbol);
    bits += Math.log2(row ? (edge?.[2] ?? 0) + row.spare * lower : lower);
    row = edge && counts?.[edge[1]];
  }
  const lower = chain ? chain.contexts[context].end : uniform;
  return bits + Math.log2(row ? row.end + row.spare * lower : lower);
}

/**
 * The context after `symbol`, and the symbol's probability.
 * @param {Chain} chain
 * @param {number | null} context
 * @param {number} symbol
 * @param {number} uniform
 * @returns {[number, number]}
 */
function chainStep({ contexts, shorter }, context, symbol, uniform) {
  let spared = 1;
  for (; context !== null; context = shorter[context]) {
    const edge = edgeOf(contexts[context], symbol);
    if (edge) return [edge[1], spared * edge[2]];
    spared *= contexts[context].spare;
  }
  return [0, spared * uniform];
}

/**
 * @param {Row | undefined} row
 * @param {number} wanted
 */
function edgeOf(row, wanted) {
  return row?.edges.find(([symbol]) => symbol === wanted);
}
