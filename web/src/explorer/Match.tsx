// A game against the engine: whose turn it is, its replies, hints and undoing.

import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Engine, Terms } from "../engine/client";
import type { Fault, Mover, Progress, Reply, View } from "../engine/protocol";
import { Options } from "../parts/Options";
import { Trouble, Working } from "../parts/Outputs";
import { type Move, movesOf } from "./analysis";
import { change, keyAfter, NAMES, nextMover, opponent, played, restart, type State } from "./state";

/** Long enough to see one's own move before the reply. */
const MILLISECONDS_BEFORE_REPLY = 500;

/** What a search for the best move gets, unless the user asks for more. */
const SECONDS_OF_THOUGHT = 3;

const VERDICTS = {
  win: "You can win:",
  draw: "No move wins, but you can hold a draw:",
  loss: "No move wins against perfect play. You might",
};

export function moverOf(state: State): Mover {
  const [{ person, starts }, last] = [state, played(state).at(-1)];
  return last ? nextMover(last) : starts ? person : opponent(person);
}

interface Props {
  engine: Engine;
  state: State;
  /** Missing until the position has been drawn. */
  view: View | undefined;
  make(move: Move): void;
  point(move: Move | undefined): void;
}

export function Match({ engine, state, view, make, point }: Props): VNode {
  const [{ person, starts, steps }, isScoring] = [state, typeof view?.score === "string"];
  const isMisere = state.isMisere && !isScoring;
  const [mover, key, code] = [moverOf(state), keyAfter(state), view?.code ?? ""];
  const [news, setNews] = useState<{ hint?: string; move?: Move; final?: string; fault?: Fault; progress?: Progress }>(
    {},
  );
  const [attempts, setAttempts] = useState(0);
  /** The position in which the engine may think for as long as it takes. */
  const [patientFor, setPatientFor] = useState<string>();
  const stopper = useRef(new AbortController());
  const isOver = view !== undefined && movesOf(view, mover).length === 0;
  const isEnginesTurn = view !== undefined && !isOver && mover !== person;

  const terms = (): Terms => {
    stopper.current.abort();
    stopper.current = new AbortController();
    const { signal } = stopper.current;
    return { signal, hear: ({ progress }) => signal.aborted || setNews({ progress }) };
  };
  const stop = () => {
    stopper.current.abort();
    setPatientFor(undefined);
    setNews({ fault: { cause: "interrupted", message: "" } });
  };
  const finalScore = async (own: Terms) =>
    (await engine.ask("measure", { code, measure: `${mover}_score`, isMisere }, own)).value?.text;
  /** The best move, or else a guess if that is not found in time. */
  const think = async (own: Terms, isPatient: boolean): Promise<Reply<Move | null>> => {
    const task = { code, mover, isMisere };
    const best = await engine.ask("best", task, { ...own, seconds: isPatient ? undefined : SECONDS_OF_THOUGHT });
    const isUnproved = best.fault?.cause === "limit";
    const { value, fault } = isUnproved ? await engine.ask("likely", task, own) : best;
    return fault ? { fault } : { value: value && { ...value, mover, isUnproved } };
  };
  // A later effect would cancel a hint that was asked for as soon as the position was drawn.
  useLayoutEffect(() => {
    setNews({});
    const own = terms();
    const reply = async () => {
      const { value, fault } = await think(own, patientFor === key);
      if (own.signal?.aborted) return;
      if (value) make(value);
      else setNews({ fault });
    };
    if (isOver && isScoring) void finalScore(own).then((final) => own.signal?.aborted || setNews({ final }));
    const timer = isEnginesTurn ? setTimeout(reply, MILLISECONDS_BEFORE_REPLY) : undefined;
    return () => {
      clearTimeout(timer);
      stopper.current.abort();
    };
  }, [key, mover, isMisere, isOver, isEnginesTurn, attempts]);

  const hint = async (isPatient: boolean) => {
    const own = terms();
    const { value: move, fault } = await think(own, isPatient);
    const prospects = move && !move.isUnproved ? await engine.ask("prospects", { code, isMisere }, own) : undefined;
    const final = prospects && isScoring ? await finalScore(own) : undefined;
    if (own.signal?.aborted) return;
    const prospect = prospects?.value?.[mover === "left" ? 0 : 1];
    const verdict = final
      ? `Best play ends with the score ${final}:`
      : prospect
        ? VERDICTS[prospect]
        : "This is unproved, since the position is hard, but you might";
    setNews(move ? { hint: `${verdict} ${move.words}.`, move } : { fault });
    point(move ?? undefined);
  };
  const ownLast = steps.findLastIndex((step, index) => step.mover === person && index >= (state.from ?? 0));
  const last = played(state).at(-1);
  const thinkLonger = () => {
    setPatientFor(keyAfter(state, steps.slice(0, -1)));
    change({ steps: steps.slice(0, -1) });
  };
  const isWon = isScoring ? news.final?.startsWith("-") === (person === "right") : (mover === person) === isMisere;
  const winner = news.final === "0" ? "It is a tie." : isWon ? "You win!" : "I win.";
  const result = isScoring ? (news.final ? `The final score is ${news.final}. ${winner}` : "") : winner;
  const ending = `${mover === person ? "You have" : "I have"} no move. ${result}`;
  const canHint = mover === person && view !== undefined && !isOver;
  return (
    <>
      <div class="row">
        <Options<Mover>
          label="Your side"
          options={{ left: "Be Left", right: "Be Right" }}
          value={person}
          set={(person) => restart({ person })}
        />
        <Options
          label="Who starts"
          options={{ first: "Go first", second: "Go second" }}
          value={starts ? "first" : "second"}
          set={(turn) => restart({ starts: turn === "first" })}
        />
      </div>
      <p class="turn" role="status">
        {last && `${last.mover === person ? "You" : "I"} ${last.words}. `}
        {last?.isUnproved && last.mover !== person && "That is my best guess so far, and is unproved. "}
        {isScoring && !isOver && `The score is ${view?.score}, counted for Left. `}
        <strong>{isOver ? ending : mover === person ? `Your move, as ${NAMES[person]}.` : "My move."}</strong>{" "}
        {news.hint}
      </p>
      <div class="row">
        <button type="button" aria-disabled={!canHint} onClick={() => canHint && hint(false)}>
          Hint
        </button>
        <button
          type="button"
          aria-disabled={ownLast < 0}
          onClick={() => ownLast >= 0 && change({ steps: steps.slice(0, ownLast) })}
        >
          Undo
        </button>
        <button type="button" onClick={() => restart()}>
          Start again
        </button>
        {news.move && (
          <button type="button" onClick={() => news.move && make(news.move)}>
            Make that move
          </button>
        )}
        {(news.move ? news.move.isUnproved : last?.isUnproved && last.mover !== person) && (
          <button type="button" onClick={news.move ? () => hint(true) : thinkLonger}>
            Think longer
          </button>
        )}
        {news.fault && isEnginesTurn && (
          <button type="button" onClick={() => setAttempts(attempts + 1)}>
            Think again
          </button>
        )}
      </div>
      {news.progress && <Working what="Thinking" progress={news.progress} stop={stop} />}
      {news.fault && <Trouble fault={news.fault} />}
    </>
  );
}
