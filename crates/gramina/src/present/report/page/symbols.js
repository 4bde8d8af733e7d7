// Turns typed text into symbols, as `Alphabet::encode` does.

export const EMPTY_STRING = "ε";
/** The report itself spells cases with these. */
const ARROW = " → ";
const SPACES = /[ \t\n\f\r]+/;
const SEPARATORS = /[ \t\n\f\r,]/g;

export class Alphabet {
  /** @param {Runner} runner */
  constructor(runner) {
    this.runner = runner;
    this.symbols = new Map(runner.names.map((name, symbol) => [name, symbol]));
    this.unknown = runner.names.length;
    this.hasPhrases = runner.names.some((name) => SPACES.test(name.trim()));
    this.hasArrows = runner.split === "chars" || runner.names.some((name) => name.includes("→"));
    this.longest = runner.names.reduce((most, name) => Math.max(most, name.length), 0);
  }

  /** @param {string} name */
  symbol(name) {
    const code = (/** @type {string} */ char) => char.codePointAt(0) ?? 0;
    const covers = (/** @type {Runner["standIns"][0]} */ [first, last]) =>
      [...name].length === 1 && code(first) <= code(name) && code(name) <= code(last);
    return this.symbols.get(name) ?? this.runner.standIns.find(covers)?.[2] ?? this.unknown;
  }

  /** @param {string[]} names */
  spell(names) {
    if (this.runner.split === "chars") return names.join("");
    return names.join(this.hasPhrases ? ", " : " ");
  }

  /** @param {string} typed */
  split(typed) {
    const { split, family } = this.runner;
    const text = typed.trim().normalize();
    if (text === EMPTY_STRING) return [];
    if (text.includes(ARROW) && !this.hasArrows) return text.split(ARROW).flatMap(expandRun);
    if (this.hasPhrases) return this.splitPhrases(text);
    const isSpaced = family === "machine" && text.includes(" ") && !this.symbols.has(" ");
    return split === "chars" && !isSpaced ? [...text] : text.split(SPACES).filter(Boolean);
  }

  /** @param {string} text */
  splitPhrases(text) {
    const hasCommas = text.includes(",");
    const names = [];
    while ((text = text.replace(/^[ \t\n\f\r,]+/, ""))) {
      const length = this.knownLength(text) ?? this.unknownLength(text, hasCommas);
      names.push(text.slice(0, length).trimEnd());
      text = text.slice(length);
    }
    return names;
  }

  /** @param {string} text */
  knownLength(text) {
    const ends = [...text.slice(0, this.longest + 1).matchAll(SEPARATORS)].map((it) => it.index);
    return [...ends, text.length].findLast((end) => this.symbols.has(text.slice(0, end)));
  }

  /**
   * @param {string} text
   * @param {boolean} hasCommas
   */
  unknownLength(text, hasCommas) {
    const endsIt = (/** @type {RegExpExecArray} */ separator) =>
      hasCommas ? separator[0] === "," : this.knownLength(text.slice(separator.index + 1));
    return [...text.matchAll(SEPARATORS)].find(endsIt)?.index ?? text.length;
  }
}

/** @param {string} run is a name, and perhaps how often it repeats, as in "Pay ×2". */
function expandRun(run) {
  const [, name = run, times = 1] = run.match(/^(.*) ×(\d{1,4})\u200e?$/) ?? [];
  return Array(Number(times)).fill(name.replace(/\u200e$/, ""));
}

/**
 * The one of `names` that takes the fewest edits to make `typed`, whatever their case.
 * @param {string} typed
 * @param {string[]} names
 * @returns {string | undefined}
 */
export function nearestName(typed, names) {
  const distances = names.map((name) => editDistance(typed.toLowerCase(), name.toLowerCase()));
  const least = distances.reduce((a, b) => Math.min(a, b), Infinity);
  return names[distances.indexOf(least)];
}

/**
 * @param {string} a
 * @param {string} b
 */
function editDistance(a, b) {
  let row = Array.from({ length: b.length + 1 }, (_, at) => at);
  for (let i = 0; i < a.length; i++) {
    const next = [i + 1];
    for (let j = 0; j < b.length; j++) {
      next.push(Math.min(row[j] + Number(a[i] !== b[j]), row[j + 1] + 1, next[j] + 1));
    }
    row = next;
  }
  return row[b.length];
}
