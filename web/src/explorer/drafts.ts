// Positions as they are drawn, and the calls that they stand for.

import type { Point, Subject } from "../engine/protocol";

export type Colour = "blue" | "red" | "green";

/** Dots are numbered along the rows of a lattice. In Hackenbush, its last row is the ground. */
export interface Network {
  vertices: number[];
  edges: [from: number, to: number, colour: Colour][];
}

export const LATTICE = { columns: 7, rows: 6, pitch: 46 };

/** What each kind of drawing holds. A board is its rows. */
export interface Drawings {
  board: string[];
  strip: string[];
  heaps: number[];
  /** Rows of dots and of the lines between them, as `dots_and_boxes` reads them. */
  boxes: string[];
  hackenbush: Network;
  graph: Network;
  typed: string;
}

export type Kind = keyof Drawings;
export type Draft = { [Its in Kind]: { kind: Its; drawing: Drawings[Its] } }[Kind];

export type Game = Draft & {
  title: string;
  /** The ruleset. With none, the user names their own. */
  call?: string;
  /** What a cell can hold, in the order that clicks go through. */
  cells?: string;
};

function board(title: string, call: string | undefined, cells: string, rows: string): Game {
  return { kind: "board", title, call, cells, drawing: rows.split("|") };
}

function strip(title: string, call: string, cells: string, row: string): Game {
  return { kind: "strip", title, call, cells, drawing: [row] };
}

function heaps(title: string, call: string | undefined, ...drawing: number[]): Game {
  return { kind: "heaps", title, call, drawing };
}

function graph(title: string, call?: string): Game {
  const joined = [
    [8, 10],
    [10, 24],
    [24, 22],
    [22, 8],
    [10, 19],
    [19, 24],
  ] as const;
  const drawing: Network = { vertices: [8, 10, 19, 22, 24], edges: joined.map(([from, to]) => [from, to, "green"]) };
  return { kind: "graph", title, call, drawing };
}

/** A drawing of Dots and Boxes with so many rows and columns of boxes, which keeps the lines that fit. */
export function withSize(drawing: string[], rows: number, columns: number): string[] {
  const sign = (row: number, column: number) =>
    drawing[row]?.[column] ?? (row % 2 === 0 && column % 2 === 0 ? "+" : " ");
  return Array.from({ length: 2 * rows + 1 }, (_, row) =>
    Array.from({ length: 2 * columns + 1 }, (_, column) => sign(row, column)).join(""),
  );
}

const TREE: Network["edges"] = [
  [37, 30, "blue"],
  [30, 22, "red"],
  [30, 24, "blue"],
  [24, 17, "red"],
  [40, 33, "red"],
];

export const GAMES: Record<string, Game[]> = {
  Boards: [
    board("Domineering", "domineering", ".#", "....|....|...."),
    board("Cram", "cram", ".#", "....|....|...."),
    board("Clobber", "clobber", ".xo", "xoxo|oxox"),
    board("Amazons", "amazons", ".xo#", "x...|#..o"),
    board("Konane", "konane", ".xo", "xo.o.|o.xox|.o.x."),
    board("NoGo", "nogo", ".xo", "x..|..o"),
    board("Fission", "fission", ".x", ".....|.x.x.|....."),
    { kind: "boxes", title: "Dots and Boxes", call: "dots_and_boxes", drawing: withSize([], 3, 3) },
  ],
  Strips: [
    strip("Toads and Frogs", "toads_and_frogs", ".TF", "TT..FF"),
    strip("Push", "push", ".xo", ".x.ox"),
    strip("Shove", "shove", ".xo", ".x.ox"),
    strip("Toppling Dominoes", "toppling_dominoes", "xoe", "xoxeo"),
    strip("Turning Turtles", "turning_turtles", "TH", "THHTH"),
  ],
  Heaps: [
    heaps("Nim", "nim", 3, 4, 5),
    heaps("Kayles", "kayles", 5, 7),
    heaps("Dawson's Kayles", "dawsons_kayles", 6, 9),
    heaps("Grundy's game", "grundys_game", 8),
    heaps("Lasker's Nim", "laskers_nim", 3, 5),
  ],
  Graphs: [
    { kind: "hackenbush", title: "Hackenbush", call: "hackenbush", drawing: { vertices: [], edges: TREE } },
    graph("Col", "col"),
    graph("Snort", "snort"),
    graph("Node Kayles", "node_kayles"),
    graph("Arc Kayles", "arc_kayles"),
  ],
  "Your own": [
    { kind: "typed", title: "Any position, typed", drawing: "chomp(3, 4) + {1 | -1}" },
    board("Your ruleset on a board", undefined, ".xo#", "x..|..o"),
    heaps("Your ruleset on heaps", undefined, 6),
    graph("Your ruleset on a graph"),
  ],
};

export function placeOf(dot: number): Point {
  return [(dot % LATTICE.columns) * LATTICE.pitch, Math.floor(dot / LATTICE.columns) * LATTICE.pitch];
}

export function endsOf(edges: Network["edges"]): number[] {
  return edges.flatMap((edge) => [edge[0], edge[1]]);
}

export function isOnGround(dot: number): boolean {
  return dot >= LATTICE.columns * (LATTICE.rows - 1);
}

/** The number that each dot has in the call. Hackenbush counts upwards from the ground, which is 0. */
export function numbering(kind: Kind, { vertices, edges }: Network): (dot: number) => number {
  const inAir = [...new Set(endsOf(edges))].filter((dot) => !isOnGround(dot));
  const upwards = (a: number, b: number) => placeOf(b)[1] - placeOf(a)[1] || a - b;
  const dots = kind === "hackenbush" ? inAir.sort(upwards) : vertices.toSorted((a, b) => a - b);
  return (dot) => dots.indexOf(dot) + 1;
}

export function subjectOf(draft: Draft, ruleset: string, isOwn: boolean): Subject {
  switch (draft.kind) {
    case "typed":
      return draft.drawing.trim();
    case "board":
    case "strip":
      return { ruleset, isOwn, calls: [[draft.drawing.join("|")]] };
    case "boxes":
      return { ruleset, isOwn, calls: [[draft.drawing]] };
    case "heaps":
      return { ruleset, isOwn, calls: isOwn ? draft.drawing.map((size) => [size]) : [draft.drawing] };
    default: {
      const [{ vertices, edges }, number] = [draft.drawing, numbering(draft.kind, draft.drawing)];
      const coloured = edges.map(([from, to, colour]) => [number(from), number(to), colour.charAt(0).toUpperCase()]);
      const graph = { order: vertices.length, edges: edges.map(([from, to]): Point => [number(from), number(to)]) };
      return { ruleset, isOwn, calls: [[draft.kind === "graph" ? graph : coloured]] };
    }
  }
}
