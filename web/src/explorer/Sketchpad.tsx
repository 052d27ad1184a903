// Drawing boards, strips and heaps.

import type { VNode } from "preact";
import type { Point } from "../engine/protocol";
import { type Game, withSize } from "./drafts";
import { NetworkPad } from "./NetworkPad";
import { piece, Scene, type Spot } from "./Scene";
import { redraw } from "./state";

const PITCH = 28;
const MOST = { rows: 10, columns: 16, heaps: 8, counters: 30, boxes: 7 };

/** What each character of a board is called, and its colour. In a row of coins, `T` is tails. */
const CONTENTS: Record<string, [string, string]> = {
  ".": ["empty", ""],
  "#": ["blocked", ""],
  x: ["Left's x", "blue"],
  o: ["Right's o", "red"],
  e: ["either player's e", "green"],
  T: ["Left's toad", "blue"],
  F: ["Right's frog", "red"],
};
const COINS: typeof CONTENTS = { T: ["tails", "grey"], H: ["heads", "orange"] };

function Count(props: { label: string; value: number; least: number; most: number; set(count: number): void }): VNode {
  const { label, value, least, most, set } = props;
  return (
    <fieldset class="count" aria-label={label}>
      <button
        type="button"
        aria-label={`Fewer ${label}`}
        aria-disabled={value <= least}
        onClick={() => value > least && set(value - 1)}
      >
        −
      </button>
      <span>
        {value} {value === 1 ? label.replace(/s$/, "") : label}
      </span>
      <button
        type="button"
        aria-label={`More ${label}`}
        aria-disabled={value >= most}
        onClick={() => value < most && set(value + 1)}
      >
        +
      </button>
    </fieldset>
  );
}

function BoardPad({ game }: { game: Game & { kind: "board" | "strip" } }): VNode {
  const { kind, drawing: rows, cells = "." } = game;
  const [columns, contents] = [rows[0]?.length ?? 1, cells.includes("H") ? COINS : CONTENTS];
  const letter = (column: number) => String.fromCharCode(97 + column);
  const nameOf = (row: number, column: number) => `${letter(column)}${row + 1}`;
  const drawn = (content: string, row: number, column: number): Spot[] => {
    const [at, name]: [Point[], string] = [[[column * PITCH, row * PITCH]], nameOf(row, column)];
    const [words, colour] = contents[content] ?? [];
    const square = piece("square", at, content === "#" ? "grey" : "white", { name, label: `${name} ${words}` });
    return colour ? [square, piece("disc", at, colour, { text: content })] : [square];
  };
  const pieces = [
    ...Array.from({ length: columns }, (_, at) => piece("heading", [[at * PITCH, -25]], "grey", { text: letter(at) })),
    ...rows.map((_, row) => piece("heading", [[-25, row * PITCH]], "grey", { text: String(row + 1) })),
    ...rows.flatMap((line, row) => [...line].flatMap((content, column) => drawn(content, row, column))),
  ];
  const click = ({ name }: Spot) => {
    const next = (content: string) => cells.charAt((cells.indexOf(content) + 1) % cells.length);
    const line = (old: string, row: number) => [...old].map((it, at) => (nameOf(row, at) === name ? next(it) : it));
    redraw({ kind, drawing: rows.map((old, row) => line(old, row).join("")) });
  };
  const resize = (height: number, width: number) => {
    const line = (row: number) => (rows[row] ?? "").slice(0, width).padEnd(width, cells.charAt(0));
    redraw({ kind, drawing: Array.from({ length: height }, (_, row) => line(row)) });
  };
  return (
    <>
      <p class="hint">Click a cell to change it: {[...cells].map((content) => contents[content]?.[0]).join(", ")}.</p>
      <Scene label="The board" pieces={pieces} click={click} />
      <div class="row">
        {kind === "board" && (
          <Count label="rows" value={rows.length} least={1} most={MOST.rows} set={(n) => resize(n, columns)} />
        )}
        <Count label="columns" value={columns} least={1} most={MOST.columns} set={(n) => resize(rows.length, n)} />
        <button
          type="button"
          onClick={() => redraw({ kind, drawing: rows.map(() => cells.charAt(0).repeat(columns)) })}
        >
          Clear
        </button>
      </div>
    </>
  );
}

function HeapsPad({ sizes }: { sizes: number[] }): VNode {
  const places = Math.min(MOST.counters, Math.max(7, ...sizes) + 2);
  const counter = (size: number, heap: number, place: number) =>
    piece(place < size ? "disc" : "ring", [[place * 24, heap * PITCH]], place < size ? "green" : "pale", {
      name: `${heap} ${place}`,
      label: `heap ${heap + 1}, place ${place + 1}, ${place < size ? "a counter" : "empty"}`,
    });
  const pieces = sizes.flatMap((size, heap) => [
    piece("heading", [[-26, heap * PITCH]], "grey", { text: `${size}:` }),
    ...Array.from({ length: places }, (_, place) => counter(size, heap, place)),
  ]);
  const click = ({ name }: Spot) => {
    const [heap = 0, place = 0] = (name ?? "").split(" ").map(Number);
    redraw({ kind: "heaps", drawing: sizes.with(heap, sizes[heap] === place + 1 ? place : place + 1) });
  };
  const resize = (length: number) =>
    redraw({ kind: "heaps", drawing: Array.from({ length }, (_, at) => sizes[at] ?? 1) });
  return (
    <>
      <p class="hint">Click where a heap should end.</p>
      <Scene label="The heaps" pieces={pieces} click={click} />
      <div class="row">
        <Count label="heaps" value={sizes.length} least={1} most={MOST.heaps} set={resize} />
      </div>
    </>
  );
}

function BoxesPad({ drawing }: { drawing: string[] }): VNode {
  const [rows, columns] = [(drawing.length - 1) / 2, ((drawing[0]?.length ?? 1) - 1) / 2];
  const at = (row: number, column: number): Point => [column * 22, row * 22];
  const dotName = (row: number, column: number) => `${String.fromCharCode(97 + column / 2)}${row / 2 + 1}`;
  const places = drawing.flatMap((line, row) => [...line].map((sign, column) => ({ sign, row, column })));
  const lines = places
    .filter(({ row, column }) => (row + column) % 2 === 1)
    .map(({ sign, row, column }) => {
      const [down, across] = [row % 2, column % 2];
      const name = `${dotName(row - down, column - across)}-${dotName(row + down, column + across)}`;
      const ends = [at(row - down, column - across), at(row + down, column + across)];
      const label = `${name} ${sign === " " ? "empty" : "drawn"}`;
      return { row, column, spot: piece("line", ends, sign === " " ? "pale" : "black", { name, label }) };
    });
  const dots = places
    .filter(({ sign }) => sign === "+")
    .map(({ row, column }) => piece("bar", [at(row - 0.15, column - 0.15), at(row + 0.15, column + 0.15)], "black"));
  const click = ({ name }: Spot) => {
    const { row = 0, column = 0 } = lines.find(({ spot }) => spot.name === name) ?? {};
    const signs = [...(drawing[row] ?? "")];
    const next = signs[column] !== " " ? " " : row % 2 === 0 ? "-" : "|";
    redraw({ kind: "boxes", drawing: drawing.with(row, signs.with(column, next).join("")) });
  };
  const resize = (height: number, width: number, kept = drawing) =>
    redraw({ kind: "boxes", drawing: withSize(kept, height, width) });
  return (
    <>
      <p class="hint">Click between two dots to draw a line, or to rub it out.</p>
      <Scene label="The board" pieces={[...lines.map(({ spot }) => spot), ...dots]} click={click} />
      <div class="row">
        <Count label="rows" value={rows} least={1} most={MOST.boxes} set={(n) => resize(n, columns)} />
        <Count label="columns" value={columns} least={1} most={MOST.boxes} set={(n) => resize(rows, n)} />
        <button type="button" onClick={() => resize(rows, columns, [])}>
          Clear
        </button>
      </div>
    </>
  );
}

export function Sketchpad({ game }: { game: Game }): VNode | null {
  switch (game.kind) {
    case "board":
    case "strip":
      return <BoardPad game={game} />;
    case "heaps":
      return <HeapsPad sizes={game.drawing} />;
    case "boxes":
      return <BoxesPad drawing={game.drawing} />;
    case "typed":
      return null;
    default:
      return <NetworkPad key={game.title} kind={game.kind} network={game.drawing} />;
  }
}
