// The JSON that the page holds. The Rust types of the same names write it, and say more of each field.

interface Data {
  scenes: Scene[];
  opening: number;
  steps: ReplayStep[];
  activities: [name: string, action: Action][];
}

interface Scene {
  name: string;
  stops: Stop[];
  opening: number;
  hasDurations: boolean;
  marks: Mark[];
  runner: Runner | null;
}

interface Stop {
  svg: string;
  caption: string[];
  legend: [icon: string, text: string][];
  arrows: Arrow[];
}

interface Arrow {
  steps: [from: number, symbol: number | null, to: number][];
  card: string | null;
}

interface ReplayStep {
  attempts: string[];
  outcome: string;
  scene: Scene;
}

interface Action {
  scene: number;
  card?: string;
  path?: number[];
  marks?: Mark[];
}

interface Mark {
  from: number[] | null;
  symbol: number | null;
}

interface Runner {
  family: "acceptor" | "distribution" | "machine";
  split: "chars" | "words";
  names: string[];
  standIns: [first: string, last: string, symbol: number][];
  states: State[];
  outside: string | null;
  joiner: string | null;
  isSmoothed: boolean;
  smoothing: BackingOff | null;
  example: string;
}

interface State {
  start: number;
  end: number;
  label: string | null;
  edges: Edge[];
}

type Edge = [
  symbol: number,
  target: number,
  probability: number,
  output?: string | null,
  guess?: "transition" | "target" | null,
];

interface BackingOff {
  counts: Row[] | null;
  chain: Chain | null;
}

interface Chain {
  start: number;
  contexts: Row[];
  shorter: (number | null)[];
}

interface Row {
  spare: number;
  end: number;
  edges: Edge[];
}
