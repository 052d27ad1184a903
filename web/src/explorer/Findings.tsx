// What is known of the position, and of each move.

import type { VNode } from "preact";
import type { Mover, Prospect, Reply, Shown, View } from "../engine/protocol";
import { Formula, Scroller } from "../parts/Markup";
import { Trouble } from "../parts/Outputs";
import { type Analysis, type Move, movesOf, prospectOf, scoreKey } from "./analysis";
import { NAMES } from "./state";

const VERBS: Record<Prospect, string> = { win: "wins", draw: "draws", loss: "loses" };

function Value({ shown }: { shown: Shown }): VNode {
  return shown.isShortened ? <span class="long">{shown.unicode}</span> : <Formula shown={shown} />;
}

function plain(text: string): Shown {
  return { text, unicode: text, latex: text, html: null, svg: null, valueKind: "number", isShortened: false };
}

function Fact({ name, reply, isDone }: { name: string; reply: Reply<Shown> | undefined; isDone: boolean }): VNode {
  const missing = reply?.fault?.cause === "input" ? "none" : isDone || reply ? "not found yet" : "…";
  return (
    <div>
      <dt>{name}</dt>
      <dd data-text={reply?.value?.text} title={reply?.fault?.message}>
        <Scroller>{reply?.value ? <Value shown={reply.value} /> : <span class="hint">{missing}</span>}</Scroller>
      </dd>
    </div>
  );
}

export function Facts({ analysis, isMisere }: { analysis: Analysis; isMisere: boolean }): VNode {
  const { view, value, outcome, temperature, scores, isDone } = analysis;
  const [left, right] = analysis.prospects.get(view?.value?.code ?? "") ?? [];
  const verbs = scores.left ? { ...VERBS, draw: "ties" } : VERBS;
  // A game may have no value or no temperature, but only a fault in its rules leaves it without an outcome.
  const fault = [outcome?.fault, scores.left?.fault, value?.fault].find((it) => it?.cause === "input");
  if (fault && fault !== value?.fault) return <Trouble fault={fault} />;
  return (
    <div aria-live="polite">
      {typeof view?.value?.score === "string" ? (
        <dl class="facts">
          <Fact name="Score so far" reply={{ value: plain(view.value.score) }} isDone={isDone} />
          <Fact name="Final, if Left starts" reply={scores.left} isDone={isDone} />
          <Fact name="Final, if Right starts" reply={scores.right} isDone={isDone} />
        </dl>
      ) : (
        <dl class="facts">
          {!isMisere && <Fact name="Value" reply={value} isDone={isDone} />}
          <Fact name={isMisere ? "Misère outcome" : "Outcome"} reply={outcome} isDone={isDone} />
          {!isMisere && <Fact name="Temperature" reply={temperature} isDone={isDone} />}
        </dl>
      )}
      {fault && <Trouble fault={fault} />}
      <p class="verdict">
        {left &&
          right &&
          (left === right
            ? `Whoever starts ${verbs[left]}.`
            : `Starting, Left ${verbs[left]} and Right ${verbs[right]}.`)}
      </p>
    </div>
  );
}

interface Props {
  analysis: Analysis;
  view: View;
  mover: Mover;
  heading: string;
  make(move: Move): void;
  point(move: Move | undefined): void;
  listMore(): void;
}

export function MoveList({ analysis, view, mover, heading, make, point, listMore }: Props): VNode {
  const [moves, { count }] = [movesOf(view, mover), view.sides[mover === "left" ? 0 : 1]];
  const row = (move: Move, index: number) => {
    const final = analysis.finals.get(scoreKey(move));
    const isBest = final !== undefined && final.text === analysis.scores[mover]?.value?.text;
    const [prospect, value] = [isBest ? "win" : prospectOf(analysis, move), final ?? analysis.values.get(move.code)];
    const pointing = {
      onMouseEnter: () => point(move),
      onFocus: () => point(move),
      onMouseLeave: () => point(undefined),
      onBlur: () => point(undefined),
    };
    return (
      <li key={index}>
        <button type="button" class={prospect} onClick={() => make(move)} {...pointing}>
          <span class="words">{move.words}</span> {value && <Value shown={value} />}{" "}
          {prospect && prospect !== "loss" && (
            <strong>{isBest ? "✓ best" : prospect === "win" ? "✓ wins" : "draws"}</strong>
          )}
        </button>
      </li>
    );
  };
  return (
    <section class={`moves ${view.is_impartial ? "" : mover}`}>
      <h2>{heading}</h2>
      {moves.length === 0 && <p class="hint">{view.is_impartial ? "Nobody has a" : `${NAMES[mover]} has no`} move.</p>}
      <ul>{moves.map(row)}</ul>
      {String(moves.length) !== count && (
        <p class="hint">
          These are {moves.length} of {count} moves. Any can be made on the picture.{" "}
          <button type="button" class="more" onClick={listMore}>
            List more
          </button>
        </p>
      )}
    </section>
  );
}
