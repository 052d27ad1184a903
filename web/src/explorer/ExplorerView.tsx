import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Mover } from "../engine/protocol";
import { Code } from "../parts/Code";
import { Keys } from "../parts/Keys";
import { Options } from "../parts/Options";
import { Trouble, Working } from "../parts/Outputs";
import { useCell } from "../store/cell";
import { sendToWorksheet } from "../worksheet/opening";
import { activity, stop as stopWorksheet } from "../worksheet/runner";
import { type Move, movesOf, useAnalysis } from "./analysis";
import { GAMES, type Game } from "./drafts";
import { Facts, MoveList } from "./Findings";
import { Match, moverOf } from "./Match";
import { Sketchpad } from "./Sketchpad";
import { change, gameOf, type Mode, NAMES, redraw, type State, startOf, stored } from "./state";
import { Table } from "./Table";
import "./explorer.css";

function Setup({ state, game }: { state: State; game: Game }): VNode {
  const isTyped = game.kind === "typed";
  const type = (text: string) =>
    isTyped ? redraw({ kind: "typed", drawing: text }) : change({ ruleset: text, steps: [] });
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
          set={(mode) => change({ mode, steps: [] })}
        />
        <label>
          <input type="checkbox" checked={state.isMisere} onChange={() => change({ isMisere: !state.isMisere })} />{" "}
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
            value={isTyped ? game.drawing : state.ruleset}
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
  const { running } = useCell(activity);
  const [game, { steps, isMisere, person }] = [gameOf(state), state];
  const [mode, code] = [modeOf(state, game), steps.at(-1)?.code ?? startOf(state)];
  const [patientFor, setPatientFor] = useState<string>();
  const [pointed, setPointed] = useState<{ code: string; move?: Move }>();
  const [analysis, stop] = useAnalysis({
    code,
    isMisere,
    isPatient: patientFor === code,
    wantsValues: mode !== "play",
  });

  const view = analysis?.view?.value;
  const isCurrent = analysis?.code === code;
  const movers: Mover[] = mode === "play" ? [person] : view?.is_impartial ? ["left"] : ["left", "right"];
  const mayMove = isCurrent && (mode !== "play" || moverOf(state) === person);
  const point = (move?: Move) => setPointed({ code, move });
  const step = ({ mover, words, code }: Move) =>
    change({ mode: mode === "draw" ? "explore" : mode, steps: [...steps, { mover, words, code }] });
  const make = (move: Move) => mayMove && step(move);
  const searchLonger = () => setPatientFor(code);
  const giveUp = () => {
    stop();
    setPatientFor(undefined);
  };
  const heading = (mover: Mover) =>
    mode === "play" ? "Your moves" : view?.is_impartial ? "Moves" : `${NAMES[mover]}'s moves`;
  return (
    <div class="explorer">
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
            moves={mayMove ? movers.flatMap((mover) => movesOf(view, mover)) : []}
            marked={pointed?.code === code ? pointed.move : undefined}
            make={make}
          />
        )}
        {mode === "explore" && steps.length > 0 && <Path state={state} isImpartial={view?.is_impartial ?? false} />}
        {mode === "play" && (
          <Match state={state} code={code} view={isCurrent ? view : undefined} make={step} point={point} />
        )}
      </div>
      <div class="findings">
        {running?.progress && (
          <Working what="Waiting for the worksheet" progress={running.progress} stop={stopWorksheet} />
        )}
        {analysis?.view?.fault && <Trouble fault={{ ...analysis.view.fault, report: undefined }} />}
        {analysis && view && mode !== "play" && <Facts analysis={analysis} isMisere={isMisere} />}
        {analysis?.progress && !analysis.isDone && (
          <Working what="Searching" progress={analysis.progress} stop={giveUp} />
        )}
        {analysis?.isDone && analysis.wantsTime && patientFor !== code && (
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
              />
            ))}
        </div>
      </div>
      {game.kind === "typed" && <Keys />}
    </div>
  );
}
