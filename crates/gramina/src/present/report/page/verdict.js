// What a model says of a typed string, in words. A test holds it to what `predict` says.

import { likeliestPath, nextSymbols, run } from "./paths.js";
import { smoothedBits } from "./smoothing.js";
import { Alphabet, EMPTY_STRING, nearestName } from "./symbols.js";

/** A probability with fewer bits than this would round to zero. */
const LEAST_BITS = -1000;

/** A typed string on its way through an automaton. */
export class Trial {
  /**
   * @param {Runner} runner
   * @param {string} text
   */
  constructor(runner, text) {
    this.runner = runner;
    this.alphabet = new Alphabet(runner);
    this.names = this.alphabet.split(text);
    this.string = this.names.map((name) => this.alphabet.symbol(name));
    this.run = run(runner.states, this.string);
    this.ways = likeliestPath(runner.states, this.run);
    this.path = this.ways.map(({ state }) => state);
    this.isStuck = this.run.read < this.string.length;
  }

  /** The names that can follow as much as it has read, the likeliest first. */
  next() {
    const symbols = nextSymbols(this.runner.states, this.run);
    return symbols.flatMap((symbol) => this.runner.names[symbol] ?? []);
  }

  verdict() {
    if (this.runner.family === "acceptor") return this.classVerdict();
    return this.runner.family === "machine" ? this.outputVerdict() : this.probabilityVerdict();
  }

  classVerdict() {
    const { states, outside } = this.runner;
    if (this.isStuck) {
      const answer = outside === null ? "Rejected" : `Class ${outside}`;
      return `${answer}: ${this.unknownName() ?? this.missingTransition()}`;
    }
    const last = states[this.path[this.path.length - 1]];
    if (outside !== null) return `Class ${last.label}`;
    return last.end ? "Accepted" : "Rejected";
  }

  outputVerdict() {
    if (this.isStuck) return `No answer: ${this.unknownName() ?? this.missingTransition()}`;
    if (this.runner.joiner !== null) return this.textVerdict(this.runner.joiner);
    let isGuess = false;
    const outputs = this.ways.slice(1).map(({ edge, state }) => {
      const [, , , ownOutput, guess] = edge ?? [];
      isGuess ||= guess === "transition";
      const output = `${ownOutput ?? this.runner.states[state].label}${isGuess ? " (guess)" : ""}`;
      isGuess ||= guess === "target";
      return output;
    });
    return outputs.length ? `Outputs: ${outputs.join(" → ")}` : "No outputs";
  }

  /** @param {string} joiner */
  textVerdict(joiner) {
    const last = this.runner.states[this.path[this.path.length - 1]];
    if (!last.end) return "No answer: the input may not end here";
    const parts = [...this.ways.map(({ edge }) => edge?.[3]), last.label];
    return `Output: ${parts.filter((part) => part && part !== EMPTY_STRING).join(joiner) || EMPTY_STRING}`;
  }

  probabilityVerdict() {
    const { states, smoothing, isSmoothed, names } = this.runner;
    const end = this.run.live.reduce((end, { state, sum }) => end + sum * states[state].end, 0);
    const plainBits = this.isStuck ? -Infinity : this.run.bits + Math.log2(end);
    // The events are the symbols, the unknown one and the end.
    const bits = smoothing
      ? smoothedBits(smoothing, this.string, 1 / (names.length + 2))
      : plainBits;
    const unknown = this.unknownName();
    if (plainBits > -Infinity && !unknown) {
      const caveat = isSmoothed && !smoothing ? " before smoothing" : "";
      return `Fits, with probability ${spellProbability(bits)}${caveat}`;
    }
    const fault = this.isStuck ? this.missingTransition() : "it ends too early";
    const verdict = unknown ? `Has an ${unknown}` : `Does not fit: ${fault}`;
    if (bits === -Infinity) return verdict;
    return `${verdict}. Smoothing gives it probability ${spellProbability(bits)}`;
  }

  /** Words for the first name that the model lacks, if there is one. */
  unknownName() {
    const { split, family, names } = this.runner;
    const name = this.names[this.string.indexOf(this.alphabet.unknown)];
    if (name === undefined) return undefined;
    const noun = { acceptor: "symbol", machine: "input", distribution: "activity" }[family];
    if (split === "chars") return `unknown symbol “${name}”`;
    return `unknown ${noun} “${name}”; the nearest is “${nearestName(name, names)}”`;
  }

  missingTransition() {
    return `symbol ${this.run.read + 1}, “${this.names[this.run.read]}”, has no transition here`;
  }
}

/** @param {number} bits */
function spellProbability(bits) {
  return bits > LEAST_BITS ? (2 ** bits).toPrecision(3) : `2^${bits.toFixed(0)}`;
}
