// The position as the engine draws it, with its moves made by pointing.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Point, View } from "../engine/protocol";
import type { Move } from "./analysis";
import type { Game } from "./drafts";
import { asDrawn } from "./NetworkPad";
import { type Emphasis, piece, Scene, type Spot } from "./Scene";
import { NAMES, type Step } from "./state";

const MOST_OFFERED = 8;

interface Picked {
  code: string;
  summand: number;
  names: string[];
  /** The moves that the last of them has a part in. */
  moves: Move[];
}

/** The moves that involve all that is picked: those that name it in that order, if there are any. */
function fitting({ summand, names, moves }: Picked): Move[] {
  const count = (list: string[], name: string) => list.filter((its) => its === name).length;
  const ways = (move: Move) =>
    move.mirrored ? [move, { ...move, spots: move.mirrored[0], code: move.mirrored[1] }] : [move];
  const here = moves.filter((move) => move.summand === summand).flatMap(ways);
  const all = here.filter(({ spots }) => names.every((name) => count(spots, name) >= count(names, name)));
  // Either end of a domino may come first, so the order counts only among moves with the very same spots.
  const isInOrder = ({ spots }: Move) => names.every((name, index) => spots[index] === name);
  const isOutdone = (move: Move) =>
    !isInOrder(move) &&
    all.some(
      (other) =>
        isInOrder(other) &&
        (names.length > 1 || move.spots.length > 2 || String(other.spots.toSorted()) === String(move.spots.toSorted())),
    );
  return all.filter((move) => !isOutdone(move));
}

interface Props {
  game: Game;
  view: View;
  steps: Step[];
  /** The moves that may be made now, among which are all that involve this spot; or else why there are none. */
  movesAt(summand: number, spot: string): Promise<Move[] | string>;
  /** The one to show, as a hint or because it is pointed at in a list. */
  marked: Move | undefined;
  make(move: Move): void;
}

/** A bar in its player's colour for each move that has blocked two cells side by side. */
function dominoes(pieces: Spot[], steps: Step[]): Spot[] {
  const [HALF, PITCH] = [10, 28];
  return steps.flatMap(({ spots = [], mover }) => {
    const cells = pieces.filter((it) => it.shape === "square" && it.colour === "grey" && spots.includes(it.name ?? ""));
    const [[x, y] = [0, 0], [u, v] = [0, 0]] = cells.flatMap(({ points }) => points);
    const isDomino = spots.length === 2 && cells.length === 2 && Math.abs(u - x + v - y - PITCH) < 1;
    return isDomino
      ? [
          piece(
            "bar",
            [
              [x - HALF, y - HALF],
              [u + HALF, v + HALF],
            ],
            mover === "left" ? "blue" : "red",
          ),
        ]
      : [];
  });
}

/** Gives each closed box the colour of whoever drew its last side. */
function withOwners(pieces: Spot[], steps: Step[]): Spot[] {
  return pieces.map((box) => {
    const [[left, top] = [0, 0], [right, bottom] = [0, 0]] = box.points;
    const isOnBox = ([x, y]: Point) => left <= x && x <= right && top <= y && y <= bottom;
    const isSide = (name: string) => pieces.some((line) => line.name === name && line.points.every(isOnBox));
    const last =
      box.shape === "bar" && box.colour === "pale" ? steps.findLast(({ spots }) => spots?.some(isSide)) : undefined;
    return last ? { ...box, colour: last.mover === "left" ? "blue" : "red" } : box;
  });
}

export function Table({ game, view, steps, movesAt, marked, make }: Props): VNode {
  const [lastPicked, setPicked] = useState<Picked>();
  const [remark, setRemark] = useState<{ code: string; text: string }>();
  const picked = lastPicked?.code === view.code ? lastPicked : undefined;
  const candidates = picked ? fitting(picked) : [];
  const cuts = steps.map(({ cut }) => cut);
  const whole =
    game.kind === "graph" || game.kind === "hackenbush"
      ? asDrawn(game.kind, game.drawing, view.parts, cuts)
      : undefined;
  const choose = (move: Move) => {
    setPicked(undefined);
    const edge = whole?.find(({ name, summand }) => summand === move.summand && name === move.spots[0]);
    make({ ...move, cut: edge?.drawn });
  };
  const click = async ({ name, summand = 0 }: Spot) => {
    const found = await movesAt(summand, name ?? "");
    const first: Picked = { code: view.code, summand, names: [name ?? ""], moves: Array.isArray(found) ? found : [] };
    const longer = picked?.summand === summand ? { ...first, names: [...picked.names, name ?? ""] } : first;
    const isAgain = picked?.summand === summand && picked.names.at(-1) === name && fitting(longer).length === 0;
    const next = isAgain ? picked : fitting(longer).length > 0 ? longer : first;
    const fit = fitting(next);
    const exact = fit.filter(({ spots }) => spots.length === next.names.length);
    const isOne = exact.every(({ code, mover }) => code === exact[0]?.code && mover === exact[0].mover);
    const text = typeof found === "string" ? found : "No move can be made by clicking there. The list has them all.";
    setRemark(fit.length === 0 ? { code: view.code, text } : undefined);
    if (exact[0] && isOne && (isAgain || exact.length === fit.length)) choose(exact[0]);
    else setPicked(isAgain || fit.length === 0 ? undefined : next);
  };
  const isHeaps = view.parts.every(({ pieces }) => pieces.some(({ name }) => name?.startsWith("counter")));
  // Only in these does a place keep its name from one move to the next.
  const isSteady =
    game.call !== undefined && ["board", "strip", "boxes"].includes(game.kind) && view.parts.length === 1;
  const lastSpots = isSteady || (whole && game.kind === "graph") ? (steps.at(-1)?.spots ?? []) : [];
  const emphasis = ({ name, summand }: Spot): Emphasis => {
    const involves = (move: Move) => move.summand === summand && move.spots.includes(name ?? "");
    if (picked && picked.summand === summand && picked.names.includes(name ?? "")) return "picked";
    return marked && involves(marked)
      ? "hinted"
      : candidates.some(involves)
        ? "possible"
        : lastSpots.includes(name ?? "")
          ? "last"
          : undefined;
  };

  const parts = view.parts.map(({ title, pieces, summand }) => ({
    title,
    pieces: [
      ...(game.kind === "boxes" ? withOwners(pieces, steps) : pieces).map((it): Spot => ({ ...it, summand })),
      ...(isSteady ? dominoes(pieces, steps) : []),
    ],
  }));
  const pictures = whole ? [{ title: "The position", pieces: whole }] : isHeaps ? [stacked(parts)] : parts;
  const offers = [...new Map(candidates.map((move) => [`${move.mover} ${move.words}`, move])).values()];
  // The other captions are lists, which repeat the picture for a terminal's sake.
  const sentences = [...new Set(view.parts.flatMap((part) => part.captions))].filter((text) => text.endsWith("."));
  return (
    <>
      <div class="parts">
        {pictures.map(({ title, pieces }, index) => (
          <figure key={index}>
            <Scene label={title} pieces={pieces} emphasis={emphasis} click={click} />
            {(pictures.length > 1 || pieces.length === 0) && view.parts.length > 0 && <figcaption>{title}</figcaption>}
          </figure>
        ))}
      </div>
      <div class="row offers">
        <span role="status">{remark?.code === view.code && remark.text}</span>
        {offers.slice(0, MOST_OFFERED).map((move, index) => (
          <button key={index} type="button" onClick={() => choose(move)}>
            {offers.some(({ mover }) => mover !== move.mover) && `${NAMES[move.mover]}: `}
            {move.words}
          </button>
        ))}
      </div>
      <p class="hint">{sentences.join(" ")}</p>
    </>
  );
}

/** Heaps go one below another in a single picture, so that their counters line up. */
function stacked(parts: { pieces: Spot[] }[]): { title: string; pieces: Spot[] } {
  let top = 0;
  const lowered = ({ pieces }: { pieces: Spot[] }, index: number) => {
    const moved = pieces.map((spot): Spot => {
      const label = parts.length > 1 ? spot.name?.replace(/heap 1$/, `heap ${index + 1}`) : undefined;
      return { ...spot, label, points: spot.points.map(([x, y]) => [x, y + top]) };
    });
    top = Math.max(...moved.map(({ points }) => points[0]?.[1] ?? 0)) + 28;
    return moved;
  };
  return { title: "The heaps", pieces: parts.flatMap(lowered) };
}
