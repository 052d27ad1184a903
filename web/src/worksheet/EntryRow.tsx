// One entry: its editor, and what it said when it last ran.

import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { engine } from "../engine/client";
import type { Output } from "../engine/protocol";
import { explore } from "../explorer/state";
import { Scroller } from "../parts/Markup";
import { Outputs, Working } from "../parts/Outputs";
import { Cell, useCell } from "../store/cell";
import { tell } from "../store/notices";
import { Editor } from "./Editor";
import { type Activity, run, stop } from "./runner";
import { changeEntries, type Entry, newEntry, type Run, worksheet } from "./worksheets";

const MILLISECONDS_BEFORE_PREVIEW = 120;
const GAMES = ["game", "nimber", "number"];

/** The entry that is to take the focus as soon as it is drawn. */
export const wantsFocus = new Cell<string | undefined>(undefined);

interface Props {
  sheet: string;
  entry: Entry;
  number: number;
  last: Run | undefined;
  running: Activity["running"];
  isQueued: boolean;
}

function neighbour(sheet: string, entry: string, step: number): string | undefined {
  const { entries } = worksheet(sheet).value;
  return entries[entries.findIndex(({ id }) => id === entry) + step]?.id;
}

function usePreview(text: string | undefined): string | undefined {
  const [preview, setPreview] = useState<{ text: string; value?: string | null }>();
  useEffect(() => {
    if (!text?.trim()) return;
    const ask = async () => engine.isBusy || setPreview({ text, value: (await engine.ask("preview", { text })).value });
    const timer = setTimeout(ask, MILLISECONDS_BEFORE_PREVIEW);
    return () => clearTimeout(timer);
  }, [text]);
  return preview?.text === text && preview?.value !== text?.trim() ? (preview?.value ?? undefined) : undefined;
}

/** The line on which `play` takes a move. */
function MoveLine({ prompt, send }: { prompt: string; send(line: string): void }): VNode {
  const field = useRef<HTMLInputElement>(null);
  const submit = (event: Event) => {
    event.preventDefault();
    send(field.current?.value ?? "");
    if (field.current) field.current.value = "";
  };
  useEffect(() => void (navigator.userActivation?.isActive && field.current?.focus()), []);
  return (
    <form class="row" onSubmit={submit}>
      <label>
        {prompt} <input ref={field} class="code" autocomplete="off" autocapitalize="off" />
      </label>
      <button type="submit">Move</button>
    </form>
  );
}

/** Whether the entry is a call whose one result is a game, and so is likely to be a position. */
function looksPlayable(text: string, outputs: Output[]): boolean {
  const [only, more] = outputs;
  return !more && only?.kind === "result" && GAMES.includes(only.valueKind) && /^\w+\([^\n;]*\)$/.test(text.trim());
}

export function EntryRow({ sheet, entry: { id, text }, number, last, running, isQueued }: Props): VNode {
  const element = useRef<HTMLLIElement>(null);
  const [help, setHelp] = useState<string>();
  const [isTyping, setTyping] = useState(false);
  const isFresh = last?.text === text;
  const preview = usePreview(isTyping && !isFresh ? text : undefined);
  const faults = useMemo(() => (isFresh ? last.outputs.filter((it) => it.kind === "fault") : []), [isFresh, last]);
  const isWanted = useCell(wantsFocus) === id;

  useLayoutEffect(() => {
    if (!isWanted) return;
    wantsFocus.set(undefined);
    element.current?.querySelector<HTMLElement>(".cm-content")?.focus();
    element.current?.scrollIntoView({ block: "nearest" });
  }, [isWanted]);

  const change = (text: string) => {
    setTyping(true);
    changeEntries(sheet, (all) => all.map((entry) => (entry.id === id ? { id, text } : entry)), false);
  };
  const enter = async () => {
    if (
      worksheet(sheet)
        .value.entries.find((entry) => entry.id === id)
        ?.text.trim() === ""
    )
      return;
    changeEntries(sheet, (all) => all);
    wantsFocus.set(neighbour(sheet, id, 1));
    await run(sheet, id);
    // The result may have pushed the next entry out of sight, and matters more than it does.
    requestAnimationFrame(() => {
      if (!element.current?.nextElementSibling?.contains(document.activeElement)) return;
      for (const seen of [element.current.nextElementSibling, element.current])
        seen.scrollIntoView({ block: "nearest" });
    });
  };
  const insert = () => {
    const added = newEntry();
    changeEntries(sheet, (all) => all.flatMap((entry) => (entry.id === id ? [added, entry] : [entry])));
    wantsFocus.set(added.id);
  };
  const remove = () => {
    wantsFocus.set(neighbour(sheet, id, 1) ?? neighbour(sheet, id, -1));
    changeEntries(sheet, (all) => all.filter((entry) => entry.id !== id));
    const undo = () => changeEntries(sheet, (all) => all.toSpliced(number - 1, 0, { id, text }));
    if (text !== "") tell({ text: `Entry ${number} is deleted.`, undo });
  };

  const outputs = (running?.progress || running?.outputs.length ? running.outputs : last?.outputs) ?? [];
  const isStarting = running && !running.progress && last?.replay === "briefly";
  return (
    <li ref={element} class={isFresh || !last ? "entry" : "entry stale"}>
      <div class="input">
        <Editor
          text={text}
          label={`Entry ${number}`}
          example={number === 1 ? "Type a game: {0 | *}" : ""}
          faults={faults}
          onChange={change}
          onRun={enter}
          onLeave={(step) => wantsFocus.set(neighbour(sheet, id, step))}
          onHelp={setHelp}
        />
        <div class="tools">
          <button type="button" class="run" aria-label={`Run entry ${number}`} onClick={enter}>
            Run
          </button>
          <button
            type="button"
            class="quiet"
            title="Add an entry above"
            aria-label={`Add an entry above entry ${number}`}
            onClick={insert}
          >
            +
          </button>
          <button type="button" class="quiet" title="Delete" aria-label={`Delete entry ${number}`} onClick={remove}>
            ×
          </button>
        </div>
      </div>
      {preview && <p class="preview">= {preview}</p>}
      {help && <Scroller class="printed help-page">{help}</Scroller>}
      {last && !isFresh && outputs.length > 0 && <p class="hint">Before you changed it:</p>}
      <Outputs
        outputs={isStarting && running.outputs.length === 0 ? [] : outputs}
        explore={isFresh && looksPlayable(text, outputs) ? () => explore(text.trim()) : undefined}
      />
      {last && isFresh && (last.prompt !== null || (running && last.lines.length > 0)) && (
        <MoveLine prompt={last.prompt ?? ""} send={(line) => run(sheet, id, { lines: [...last.lines, line] })} />
      )}
      {running && (
        <Working
          what={running.isRestoring ? "Bringing back variables" : "Working"}
          progress={running.progress}
          stop={stop}
        />
      )}
      {isQueued && !running && <p class="hint waiting">Waiting for its turn.</p>}
    </li>
  );
}
