// Asking the engine about a position, the cheap things first.

import { useEffect, useState } from "preact/hooks";
import { type Engine, type Terms, engine as worksheetsEngine } from "../engine/client";
import type { Choice, Fault, Mover, Progress, Prospect, Reply, Shown, Subject, View } from "../engine/protocol";
import { restore } from "../worksheet/runner";
import { nextMover } from "./state";

/** The seconds that a question gets until the user asks for more. */
const PATIENCE = { view: 10, position: 2, move: 1 };

const MOVERS: Mover[] = ["left", "right"];

export interface Analysis {
  key: string;
  view?: Reply<View>;
  outcome?: Reply<Shown>;
  value?: Reply<Shown>;
  temperature?: Reply<Shown>;
  /** Of a scoring game, if each player starts. */
  scores: Partial<Record<Mover, Reply<Shown>>>;
  /** Of the position and of its options, by their code. */
  prospects: Map<string, [Prospect, Prospect]>;
  values: Map<string, Shown>;
  /** The final scores that moves lead to, by `scoreKey`. */
  finals: Map<string, Shown>;
  progress?: Progress;
  isDone: boolean;
  /** Whether anything was given up for want of time. */
  wantsTime: boolean;
}

export interface Move extends Choice {
  mover: Mover;
  /** In Hackenbush, the edge of the drawing that it cuts. */
  cut?: number;
  isUnproved?: boolean;
}

export function movesOf({ sides }: View, mover: Mover): Move[] {
  return sides[mover === "left" ? 0 : 1].choices.map((choice) => ({ ...choice, mover }));
}

export function scoreKey({ code, mover, is_again }: Move): string {
  return `${nextMover({ mover, isAgain: is_again })} ${code}`;
}

/** What a move holds for its mover. Unless the turn stays, that is the opposite of what the other player then has. */
export function prospectOf({ prospects }: Analysis, { code, mover, is_again }: Move): Prospect | undefined {
  const next = prospects.get(code)?.[nextMover({ mover, isAgain: is_again }) === "left" ? 0 : 1];
  return is_again ? next : next && ({ win: "loss", draw: "draw", loss: "win" } as const)[next];
}

interface Question {
  engine: Engine;
  /** How many moves to list for each player. */
  most: number;
  subject: Subject;
  key: string;
  isMisere: boolean;
  isPatient: boolean;
  /** False while a game is played, where values would give it away. */
  wantsValues: boolean;
}

async function analyse(found: Analysis, question: Question, signal: AbortSignal, redraw: () => void): Promise<void> {
  const { engine, most, subject, isMisere, isPatient, wantsValues } = question;
  const terms = (seconds: number): Terms => ({
    seconds: isPatient ? undefined : seconds,
    signal,
    hear({ progress }) {
      found.progress = progress;
      redraw();
    },
  });
  const isLate = ({ fault }: { fault?: Fault }) => {
    const isCut = fault !== undefined && ["limit", "interrupted", "crash"].includes(fault.cause);
    found.wantsTime ||= isCut;
    return isCut;
  };
  const measure = (code: string, measure: string, seconds: number) =>
    engine.ask("measure", { code, measure, isMisere: isMisere && found.view?.value?.score === null }, terms(seconds));
  const foresee = async (code: string, seconds: number) => {
    const reply = await engine.ask(
      "prospects",
      { code, isMisere: isMisere && found.view?.value?.score === null },
      terms(seconds),
    );
    if (reply.value) found.prospects.set(code, reply.value);
    return reply;
  };

  if (engine === worksheetsEngine) await restore();
  found.view = await engine.ask("view", { subject, most }, terms(PATIENCE.view));
  if (!found.view.value || !wantsValues) return;
  const { code, sides, score } = found.view.value;
  if (score !== null) {
    for (const mover of MOVERS) {
      found.scores[mover] = await measure(code, `${mover}_score`, PATIENCE.position);
      if (isLate(found.scores[mover])) return;
    }
    await foresee(code, PATIENCE.position);
    for (const move of MOVERS.flatMap((mover) => (found.view?.value ? movesOf(found.view.value, mover) : []))) {
      const reply = await measure(move.code, `${nextMover({ ...move, isAgain: move.is_again })}_score`, PATIENCE.move);
      if (isLate(reply)) return;
      if (reply.value) found.finals.set(scoreKey(move), reply.value);
    }
    return;
  }
  const options = new Set(sides.flatMap((side) => side.choices.map((choice) => choice.code)));
  found.outcome = await measure(code, "outcome", PATIENCE.position);
  if (isLate(found.outcome)) return;
  await foresee(code, PATIENCE.position);
  if (!isMisere) found.value = await measure(code, "value", PATIENCE.position);
  if (found.value && !isLate(found.value)) found.temperature = await measure(code, "temperature", PATIENCE.position);
  for (const option of options) if (isLate(await foresee(option, PATIENCE.move))) return;
  for (const option of found.value?.value ? options : []) {
    const reply = await measure(option, "value", PATIENCE.move);
    if (isLate(reply)) return;
    if (reply.value) found.values.set(option, reply.value);
  }
}

/** The analysis so far, and a way to stop it. Until a new position can be drawn, it is that of the last one. */
export function useAnalysis(question: Question): [Analysis | undefined, () => void] {
  const { engine, most, subject, key, isMisere, isPatient, wantsValues } = question;
  const [shown, show] = useState<[Analysis | undefined, () => void]>([undefined, () => undefined]);
  useEffect(() => {
    if (subject === "") return show([undefined, () => undefined]);
    const found: Analysis = {
      key,
      prospects: new Map(),
      values: new Map(),
      scores: {},
      finals: new Map(),
      isDone: false,
      wantsTime: false,
    };
    const stopper = new AbortController();
    let [isDue, isWanted] = [false, true];
    const redraw = () => {
      if (isDue) return;
      isDue = true;
      requestAnimationFrame(() => {
        isDue = false;
        if (isWanted && (found.view || found.progress)) show([{ ...found }, () => stopper.abort()]);
      });
    };
    void analyse(found, question, stopper.signal, redraw).then(() => {
      found.isDone = true;
      redraw();
    });
    return () => {
      isWanted = false;
      stopper.abort();
    };
  }, [engine, most, key, isMisere, isPatient, wantsValues]);
  return shown;
}
