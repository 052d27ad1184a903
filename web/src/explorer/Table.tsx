// The position as the engine draws it, with its moves made by pointing.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { View } from "../engine/protocol";
import type { Move } from "./analysis";
import type { Game } from "./drafts";
import { asDrawn } from "./NetworkPad";
import { type Emphasis, Scene, type Spot } from "./Scene";
import { NAMES } from "./state";

const MOST_OFFERED = 8;

interface Picked {
  code: string;
  summand: number;
  names: string[];
}

/** The moves that involve all that is picked: those that name it in that order, if there are any. */
function fitting(moves: Move[], { summand, names }: Picked): Move[] {
  const count = (list: string[], name: string) => list.filter((its) => its === name).length;
  const here = moves.filter((move) => move.summand === summand);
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
  /** Those that may be made now. */
  moves: Move[];
  /** The one to show, as a hint or because it is pointed at in a list. */
  marked: Move | undefined;
  make(move: Move): void;
}

export function Table({ game, view, moves, marked, make }: Props): VNode {
  const [lastPicked, setPicked] = useState<Picked>();
  const picked = lastPicked?.code === view.code ? lastPicked : undefined;
  const candidates = picked ? fitting(moves, picked) : [];
  const choose = (move: Move) => {
    setPicked(undefined);
    make(move);
  };
  const click = ({ name, summand = 0 }: Spot) => {
    const first: Picked = { code: view.code, summand, names: [name ?? ""] };
    const longer = picked?.summand === summand ? { ...first, names: [...picked.names, name ?? ""] } : first;
    const isAgain = picked?.summand === summand && picked.names.at(-1) === name && fitting(moves, longer).length === 0;
    const next = isAgain ? picked : fitting(moves, longer).length > 0 ? longer : first;
    const fit = fitting(moves, next);
    const whole = fit.filter(({ spots }) => spots.length === next.names.length);
    const isOne = whole.every(({ code, mover }) => code === whole[0]?.code && mover === whole[0].mover);
    if (whole[0] && isOne && (isAgain || whole.length === fit.length)) choose(whole[0]);
    else setPicked(isAgain || fit.length === 0 ? undefined : next);
  };
  const emphasis = ({ name, summand }: Spot): Emphasis => {
    const involves = (move: Move) => move.summand === summand && move.spots.includes(name ?? "");
    if (picked && picked.summand === summand && picked.names.includes(name ?? "")) return "picked";
    return marked && involves(marked) ? "hinted" : candidates.some(involves) ? "possible" : undefined;
  };

  const whole =
    game.kind === "graph" || game.kind === "hackenbush" ? asDrawn(game.kind, game.drawing, view.parts) : undefined;
  const isHeaps = view.parts.every(({ pieces }) => pieces.some(({ name }) => name?.startsWith("counter")));
  const parts = view.parts.map(({ title, pieces, summand }) => ({
    title,
    pieces: pieces.map((it): Spot => ({ ...it, summand })),
  }));
  const pictures = whole ? [{ title: "The position", pieces: whole }] : isHeaps ? [stacked(parts)] : parts;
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
        {candidates.slice(0, MOST_OFFERED).map((move, index) => (
          <button key={index} type="button" onClick={() => choose(move)}>
            {moves.some(({ mover }) => mover !== move.mover) && `${NAMES[move.mover]}: `}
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
