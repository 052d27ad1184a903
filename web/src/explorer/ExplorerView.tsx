import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import type { Mover } from "../engine/protocol";
import { Code } from "../parts/Code";
import { Keys } from "../parts/Keys";
import { Options } from "../parts/Options";
import { Trouble, Working } from "../parts/Outputs";
import { useCell } from "../store/cell";
import { sendToWorksheet } from "../worksheet/opening";
import { activity, stop as stopWorksheet } from "../worksheet/runner";
import { restoring } from "../worksheet/variables";
import { type Move, movesOf, useAnalysis } from "./analysis";
import { GAMES, type Game } from "./drafts";
import { Facts, MoveList } from "./Findings";
import { Match, moverOf } from "./Match";
import { Sketchpad } from "./Sketchpad";
import {
  change,
  engineOf,
  gameOf,
  keyAfter,
  type Mode,
  NAMES,
  redraw,
  restart,
  rulesetOf,
  type State,
  stored,
  subjectAfter,
} from "./state";
import { Table } from "./Table";
import "./explorer.css";

/** How many moves of each player are listed at a time. */
const LISTED = 400;

function Setup({ state, game }: { state: State; game: Game }): VNode {
  const isTyped = game.kind === "typed";
  const type = (text: string) =>
    isTyped
      ? redraw({ kind: "typed", drawing: text })
      : change({ ruleset: text, rulesets: { ...state.rulesets, [state.game]: text }, steps: [] });
  const modes = { ...(isTyped ? {} : { draw: "Draw" }), explore: "Explore", play: "Play" };
  return (
    <>
      <div class="toolbar">
        <select
          aria-label="Game"
          value={game.title}
          onChange={(event) => change({ game: event.currentTarget.value, mode: "draw", steps: [] })}
        >
          {Object.entries(GAMES).map(([family, games]) => (
            <optgroup key={family} label={family}>
              {games.map(({ title }) => (
                <option key={title}>{title}</option>
              ))}
            </optgroup>
          ))}
        </select>
        <Options<Mode>
          label="Mode"
          options={modes}
          value={modeOf(state, game)}
          set={(mode) => change(mode === "draw" ? { mode, steps: [] } : { mode, from: state.steps.length })}
        />
        <label hidden={game.kind === "boxes"}>
          <input type="checkbox" checked={state.isMisere} onChange={() => restart({ isMisere: !state.isMisere })} />{" "}
          Misère
        </label>
      </div>
      {!game.call && (
        <label class="field">
          {isTyped
            ? "A position. It may use the worksheet's rulesets and variables."
            : "The name of a ruleset that the worksheet defines"}
          <input
            class="code"
            autocomplete="off"
            autocapitalize="off"
            spellcheck={false}
            value={isTyped ? game.drawing : rulesetOf(state)}
            onInput={(event) => type(event.currentTarget.value)}
          />
        </label>
      )}
    </>
  );
}

function modeOf({ mode }: State, game: Game): Mode {
  return mode === "draw" && game.kind === "typed" ? "explore" : mode;
}

/** The way down the game tree so far. */
function Path({ state: { steps }, isImpartial }: { state: State; isImpartial: boolean }): VNode {
  const names = ["Start", ...steps.map(({ mover, words }) => (isImpartial ? words : `${NAMES[mover]}: ${words}`))];
  return (
    <ol class="path" aria-label="Moves so far">
      {names.map((name, index) => (
        <li key={index}>
          <button
            type="button"
            class="quiet"
            aria-current={index === steps.length ? "step" : undefined}
            onClick={() => change({ steps: steps.slice(0, index) })}
          >
            {name}
          </button>
        </li>
      ))}
    </ol>
  );
}

export function ExplorerView(): VNode {
  const state = useCell(stored);
  const [{ running }, restored] = [useCell(activity), useCell(restoring)];
  const awaited = running ?? restored;
  const [game, { steps, isMisere, person }] = [gameOf(state), state];
  const [mode, subject, key] = [modeOf(state, game), subjectAfter(state), keyAfter(state)];
  const [patientFor, setPatientFor] = useState<string>();
  const [pointed, setPointed] = useState<{ key: string; move?: Move }>();
  const [longer, setLonger] = useState<{ key: string; most: number }>();
  const [engine, most] = [engineOf(game), longer?.key === key ? longer.most : LISTED];
  /** Whether a click has made a move since the last first click. */
  const hasJustMoved = useRef(false);
  const [analysis, stop] = useAnalysis({
    engine,
    most,
    subject,
    key,
    isMisere,
    isPatient: patientFor === key,
    wantsValues: mode !== "play",
  });

  const view = analysis?.view?.value;
  const isCurrent = analysis?.key === key;
  const code = typeof subject === "string" ? subject : (view?.code ?? "");
  const movers: Mover[] = mode === "play" ? [person] : view?.is_impartial ? ["left"] : ["left", "right"];
  const mayMove = isCurrent && (mode !== "play" || moverOf(state) === person);
  const point = (move?: Move) => setPointed({ key, move });
  const step = ({ mover, words, code: after, spots, cut, isUnproved, is_again }: Move) => {
    // The move may have been looked for in a position that has since been left.
    if (keyAfter(stored.value) !== key || stored.value.steps.length !== steps.length) return;
    hasJustMoved.current = true;
    change({
      mode: mode === "draw" ? "explore" : mode,
      steps: [...steps, { mover, words, code: after, spots, cut, isUnproved, isAgain: is_again }],
    });
  };
  const make = (move: Move) => mayMove && step(move);
  const movesAt = async (summand: number, spot: string) => {
    if (!view || !mayMove) return isCurrent ? "It is not your move." : "Wait for the picture to change.";
    if (view.sides.every(({ choices, count }) => String(choices.length) === count))
      return movers.flatMap((mover) => movesOf(view, mover));
    stop();
    const { value, fault } = await engine.ask("pointed", { code, summand, spot });
    return value
      ? movers.flatMap((mover) => value[mover === "left" ? 0 : 1].map((choice) => ({ ...choice, mover })))
      : fault.message;
  };
  /** The second click of a double click would land on the next position. */
  const guard = (event: MouseEvent) => {
    hasJustMoved.current &&= event.detail > 1;
    if (hasJustMoved.current) event.stopPropagation();
  };
  const searchLonger = () => setPatientFor(key);
  const giveUp = () => {
    stop();
    setPatientFor(undefined);
  };
  const heading = (mover: Mover) =>
    mode === "play" ? "Your moves" : view?.is_impartial ? "Moves" : `${NAMES[mover]}'s moves`;
  return (
    <div class="explorer" onClickCapture={guard}>
      <h1 class="unseen">Explorer</h1>
      <div class="setup">
        <Setup state={state} game={game} />
      </div>
      <div class="stage">
        {mode === "draw" && <Sketchpad game={game} />}
        {mode === "explore" && <p class="hint">Make a move for either player, on the picture or in the list.</p>}
        {mode !== "draw" && view && (
          <Table
            game={game}
            view={view}
            steps={steps}
            movesAt={movesAt}
            marked={pointed?.key === key ? pointed.move : undefined}
            make={make}
          />
        )}
        {mode === "explore" && steps.length > 0 && <Path state={state} isImpartial={view?.is_impartial ?? false} />}
        {mode === "play" && (
          <Match engine={engine} state={state} view={isCurrent ? view : undefined} make={step} point={point} />
        )}
      </div>
      <div class="findings">
        {!game.call && awaited?.progress && (
          <Working what="Waiting for the worksheet" progress={awaited.progress} stop={stopWorksheet} />
        )}
        {analysis?.view?.fault && <Trouble fault={{ ...analysis.view.fault, report: undefined }} />}
        {analysis && view && mode !== "play" && <Facts analysis={analysis} isMisere={isMisere} />}
        {analysis?.progress && !analysis.isDone && (
          <Working what="Searching" progress={analysis.progress} stop={giveUp} />
        )}
        {analysis?.isDone && analysis.wantsTime && patientFor !== key && (
          <p>
            <button type="button" onClick={searchLonger}>
              Search longer
            </button>
          </p>
        )}
        {code !== "" && (
          <p class="call">
            <Code text={code} />{" "}
            <button type="button" onClick={() => sendToWorksheet(code)}>
              Send to worksheet
            </button>
          </p>
        )}
        <div class="sides">
          {analysis &&
            view &&
            movers.map((mover) => (
              <MoveList
                key={mover}
                analysis={analysis}
                view={view}
                mover={mover}
                heading={heading(mover)}
                make={make}
                point={point}
                listMore={() => setLonger({ key, most: most + LISTED })}
              />
            ))}
        </div>
      </div>
      {game.kind === "typed" && <Keys />}
    </div>
  );
}
