// A game against the engine: whose turn it is, its replies, hints and undoing.

import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { engine, type Terms } from "../engine/client";
import type { Fault, Mover, Progress, View } from "../engine/protocol";
import { Options } from "../parts/Options";
import { Trouble, Working } from "../parts/Outputs";
import { type Move, movesOf } from "./analysis";
import { change, NAMES, opponent, type State } from "./state";

/** Long enough to see one's own move before the reply. */
const MILLISECONDS_BEFORE_REPLY = 500;

const VERDICTS = {
  win: "You can win:",
  draw: "No move wins, but you can hold a draw:",
  loss: "No move wins against perfect play. You might",
};

export function moverOf({ steps, person, starts }: State): Mover {
  const last = steps.at(-1);
  return last ? opponent(last.mover) : starts ? person : opponent(person);
}

interface Props {
  state: State;
  code: string;
  /** Missing until the position has been drawn. */
  view: View | undefined;
  make(move: Move): void;
  point(move: Move | undefined): void;
}

export function Match({ state, code, view, make, point }: Props): VNode {
  const { person, starts, steps, isMisere } = state;
  const mover = moverOf(state);
  const [news, setNews] = useState<{ hint?: string; fault?: Fault; progress?: Progress }>({});
  const [attempts, setAttempts] = useState(0);
  const stopper = useRef(new AbortController());
  const isOver = view !== undefined && movesOf(view, mover).length === 0;
  const isEnginesTurn = view !== undefined && !isOver && mover !== person;

  const terms = (): Terms => {
    stopper.current.abort();
    stopper.current = new AbortController();
    const { signal } = stopper.current;
    return { signal, hear: (_, progress) => signal.aborted || setNews({ progress }) };
  };
  const stop = () => {
    stopper.current.abort();
    setNews({ fault: { cause: "interrupted", message: "" } });
  };
  useEffect(() => {
    setNews({});
    const own = terms();
    const reply = async () => {
      const { value, fault } = await engine.ask("best", { code, mover, isMisere }, own);
      if (own.signal?.aborted) return;
      if (value) make({ ...value, mover });
      else setNews({ fault });
    };
    const timer = isEnginesTurn ? setTimeout(reply, MILLISECONDS_BEFORE_REPLY) : undefined;
    return () => {
      clearTimeout(timer);
      stopper.current.abort();
    };
  }, [code, mover, isMisere, isEnginesTurn, attempts]);

  const hint = async () => {
    const own = terms();
    const prospects = await engine.ask("prospects", { code, isMisere }, own);
    const { value, fault } = await engine.ask("best", { code, mover, isMisere }, own);
    if (own.signal?.aborted) return;
    const prospect = prospects.value?.[mover === "left" ? 0 : 1];
    setNews(
      value && prospect ? { hint: `${VERDICTS[prospect]} ${value.words}.` } : { fault: fault ?? prospects.fault },
    );
    point(value ? { ...value, mover } : undefined);
  };
  const ownLast = steps.findLastIndex((step) => step.mover === person);
  const last = steps.at(-1);
  const ending = `${mover === person ? "You have" : "I have"} no move. ${(mover === person) === isMisere ? "You win!" : "I win."}`;
  const canHint = mover === person && !isOver;
  return (
    <>
      <div class="row">
        <Options<Mover>
          label="Your side"
          options={{ left: "Be Left", right: "Be Right" }}
          value={person}
          set={(person) => change({ person, steps: [] })}
        />
        <Options
          label="Who starts"
          options={{ first: "Go first", second: "Go second" }}
          value={starts ? "first" : "second"}
          set={(turn) => change({ starts: turn === "first", steps: [] })}
        />
      </div>
      <p class="turn" role="status">
        {last && `${last.mover === person ? "You" : "I"} ${last.words}. `}
        <strong>{isOver ? ending : mover === person ? `Your move, as ${NAMES[person]}.` : "My move."}</strong>{" "}
        {news.hint}
      </p>
      <div class="row">
        <button type="button" aria-disabled={!canHint} onClick={() => canHint && hint()}>
          Hint
        </button>
        <button
          type="button"
          aria-disabled={ownLast < 0}
          onClick={() => ownLast >= 0 && change({ steps: steps.slice(0, ownLast) })}
        >
          Undo
        </button>
        <button type="button" onClick={() => change({ steps: [] })}>
          Start again
        </button>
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
