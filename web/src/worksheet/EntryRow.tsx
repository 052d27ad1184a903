// One entry: its editor, and what it said when it last ran.

import { Component, type VNode } from "preact";
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { engine } from "../engine/client";
import type { Output } from "../engine/protocol";
import { askSyntax } from "../engine/syntax";
import { explore } from "../explorer/state";
import { Scroller, Sentence } from "../parts/Markup";
import { Outputs, Working } from "../parts/Outputs";
import { Cell, useCell } from "../store/cell";
import { notice, tell } from "../store/notices";
import { Editor } from "./Editor";
import { type Activity, restore, run, stop } from "./runner";
import { isUpToDate } from "./variables";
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
  isEager: boolean;
  /** In words, its inputs that have changed since it ran, and the names that it bound but that have no value now. */
  changed: string;
  lost: string;
}

function neighbour(sheet: string, entry: string, step: number): string | undefined {
  const { entries } = worksheet(sheet).value;
  return entries[entries.findIndex(({ id }) => id === entry) + step]?.id;
}

function usePreview(sheet: string, text: string | undefined): string | undefined {
  const [preview, setPreview] = useState<{ text: string; value?: string | null }>();
  useEffect(() => {
    if (!text?.trim()) return;
    const ask = async () => {
      if (!engine.isBusy && !isUpToDate(sheet)) await restore();
      if (!engine.isBusy) setPreview({ text, value: (await engine.ask("preview", { text })).value });
    };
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

/** Whether the element has ever been near the screen. */
function useSeen(element: { current: Element | null }, isKnown: boolean): boolean {
  const [isSeen, setSeen] = useState(isKnown);
  useEffect(() => {
    if (isSeen || isKnown || !element.current) return setSeen(true);
    const watcher = new IntersectionObserver((seen) => seen.some((it) => it.isIntersecting) && setSeen(true), {
      rootMargin: "600px",
    });
    watcher.observe(element.current);
    return () => watcher.disconnect();
  }, [isSeen, isKnown]);
  return isSeen || isKnown;
}

/** What must be known of the entry's results, or of their lack. */
function caveat({ entry: { text }, last, changed, lost }: Props, isTyping: boolean): string | undefined {
  if (!last) return text.trim() === "" || isTyping ? undefined : "Not run.";
  if (last.replay) return "Not run since this was opened, so its variables have no values.";
  if (last.text !== text && last.outputs.length === 0) return "Not run since you changed it.";
  if (lost === "`ans`") return "Not run since the variables were last brought back, so this result is not in `ans`.";
  if (lost) return `Not run since the variables were last brought back, so there is no value for ${lost}.`;
  return changed && last.text === text ? `Stale: what it used has changed, or is stale itself: ${changed}.` : undefined;
}

/** The way back from the deletions that the notice on the screen speaks of. */
let undoDeletions: (() => void) | undefined;

/** In a long worksheet, only the rows that have changed are drawn again. */
export class EntryRow extends Component<Props> {
  override shouldComponentUpdate(next: Props): boolean {
    const isSame = (key: keyof Props) => next[key] === this.props[key];
    return !(Object.keys(next) as (keyof Props)[]).every(isSame);
  }

  render(props: Props): VNode {
    return <Row {...props} />;
  }
}

function Row(props: Props): VNode {
  const {
    sheet,
    entry: { id, text },
    number,
    last,
    running,
    isQueued,
    isEager,
    changed,
    lost,
  } = props;
  const element = useRef<HTMLLIElement>(null);
  const [help, setHelp] = useState<string>();
  const [isTyping, setTyping] = useState(false);
  const isFresh = last?.text === text;
  const preview = usePreview(sheet, isTyping && !isFresh ? text : undefined);
  const faults = useMemo(() => (isFresh ? last.outputs.filter((it) => it.kind === "fault") : []), [isFresh, last]);
  const isWanted = useCell(wantsFocus) === id;
  const hasEditor = useSeen(element, isEager || isWanted);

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
    const typed = worksheet(sheet).value.entries.find((entry) => entry.id === id)?.text ?? "";
    if (typed.trim() === "") return;
    setTyping(false);
    changeEntries(sheet, (all) => all);
    // An entry that is unfinished is about to be mended.
    if (!askSyntax("unfinished", { text: typed })) wantsFocus.set(neighbour(sheet, id, 1));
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
  const remove = ({ detail }: MouseEvent) => {
    // The second click of a double click lands on the entry that has moved up.
    if (detail > 1) return;
    wantsFocus.set(neighbour(sheet, id, 1) ?? neighbour(sheet, id, -1));
    changeEntries(sheet, (all) => all.filter((entry) => entry.id !== id));
    const earlier = notice.value?.undo === undoDeletions ? undoDeletions : undefined;
    const undo = () => {
      changeEntries(sheet, (all) => all.toSpliced(number - 1, 0, { id, text }));
      earlier?.();
    };
    if (text === "") return;
    undoDeletions = undo;
    tell({ text: earlier ? "The entries are deleted." : `Entry ${number} is deleted.`, undo });
  };

  const outputs = running?.outputs ?? last?.outputs ?? [];
  const warning = isQueued || running ? undefined : caveat(props, isTyping);
  const isDoubtful = last && (!isFresh || changed !== "" || lost !== "" || last.replay !== undefined);
  return (
    <li ref={element} class={isDoubtful ? "entry stale" : "entry"}>
      <div class="input">
        {hasEditor ? (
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
        ) : (
          <pre class="editor">{text}</pre>
        )}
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
      {warning && (
        <p class="caveat">
          <Sentence text={warning} />
        </p>
      )}
      {last && !isFresh && outputs.length > 0 && <p class="hint">Before you changed it:</p>}
      <Outputs
        outputs={outputs}
        explore={isFresh && looksPlayable(text, outputs) ? () => explore(text.trim()) : undefined}
      />
      {last && isFresh && (last.prompt !== null || (running && last.lines.length > 0)) && (
        <MoveLine prompt={last.prompt ?? ""} send={(line) => run(sheet, id, { lines: [...last.lines, line] })} />
      )}
      {running && <Working what="Working" progress={running.progress} stop={stop} />}
      {isQueued && !running && <p class="hint waiting">Waiting for its turn.</p>}
    </li>
  );
}
