// What the explorer is showing. It is stored, so that a drawing or a game in progress survives a reload.

import { type Engine, engine, gamesEngine } from "../engine/client";
import type { Mover, Subject } from "../engine/protocol";
import { tell } from "../store/notices";
import { go } from "../store/route";
import { Stored } from "../store/stored";
import { type Draft, GAMES, type Game, subjectOf } from "./drafts";

export type Mode = "draw" | "explore" | "play";

export interface Step {
  mover: Mover;
  words: string;
  /** The position after it. */
  code: string;
  /** What was pointed at for it, and in Hackenbush which edge of the drawing it cut. */
  spots?: string[];
  cut?: number;
  /** Whether its mover must move again. */
  isAgain?: boolean;
  /** Whether the engine made it without having found the best. */
  isUnproved?: boolean;
}

export interface State {
  /** The game's title. */
  game: string;
  /** By title, for each game that has been drawn on. */
  drafts: Record<string, Draft>;
  /** The name of the user's own ruleset, as last typed, and by the title of each game that it was typed for. */
  ruleset: string;
  rulesets?: Record<string, string>;
  isMisere: boolean;
  mode: Mode;
  steps: Step[];
  /** In a game against the engine: how many of the steps came before it, who the user is, and whether they start. */
  from?: number;
  person: Mover;
  starts: boolean;
}

const ALL = Object.values(GAMES).flat();

export const stored = Stored.at<State>("explorer", () => ({
  game: "Domineering",
  drafts: {},
  ruleset: "",
  isMisere: false,
  mode: "draw",
  steps: [],
  person: "left",
  starts: true,
}));

export function change(changes: Partial<State>): void {
  stored.update((state) => {
    const changed = { ...state, ...changes };
    return { ...changed, from: Math.min(changed.from ?? 0, changed.steps.length) };
  });
}

/** The moves of the game against the engine. */
export function played({ steps, from }: State): Step[] {
  return steps.slice(from);
}

/** Changes the terms of a game against the engine. One that has begun starts again, and can be had back. */
export function restart(changes: Partial<State> = {}): void {
  const before = stored.value;
  const hasBegun = before.mode === "play" && played(before).length > 0;
  change({ ...changes, steps: hasBegun ? before.steps.slice(0, before.from ?? 0) : before.steps });
  if (hasBegun) tell({ text: "The game has started again.", undo: () => stored.update(() => before) });
}

/** A built-in game is kept from the worksheet's names. */
export function engineOf(game: Game): Engine {
  return game.call ? gamesEngine : engine;
}

export function gameOf(state: State): Game {
  const game = (ALL.find(({ title }) => title === state.game) ?? ALL[0]) as Game;
  return { ...game, ...state.drafts[game.title] };
}

export function redraw(draft: Draft): void {
  stored.update((state) => ({ ...state, steps: [], from: 0, drafts: { ...state.drafts, [state.game]: draft } }));
}

export function rulesetOf({ ruleset, rulesets, game }: State): string {
  return rulesets?.[game] ?? ruleset;
}

/** The position after these steps. It is empty while something is still to be typed. */
export function subjectAfter(state: State, steps = state.steps): Subject {
  const game = gameOf(state);
  const call = game.call ?? rulesetOf(state).trim();
  return steps.at(-1)?.code ?? (call === "" && game.kind !== "typed" ? "" : subjectOf(game, call, !game.call));
}

/** Tells it from other positions. */
export function keyAfter(state: State, steps = state.steps): string {
  return JSON.stringify(subjectAfter(state, steps));
}

export function opponent(mover: Mover): Mover {
  return mover === "left" ? "right" : "left";
}

export function nextMover({ mover, isAgain }: { mover: Mover; isAgain?: boolean }): Mover {
  return isAgain ? mover : opponent(mover);
}

export const NAMES: Record<Mover, string> = { left: "Left", right: "Right" };

export function explore(code: string): void {
  change({ game: ALL.find(({ kind }) => kind === "typed")?.title, mode: "explore" });
  redraw({ kind: "typed", drawing: code });
  go("explorer");
}
