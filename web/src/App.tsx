// The frame around the four views.

import "./style.css";
import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { addSheet, openSheetAt } from "./sheets/sheets";
import { useCell } from "./store/cell";
import { unpack } from "./store/links";
import { notice, warn } from "./store/notices";
import { go, route } from "./store/route";
import { Stored } from "./store/stored";
import { openWorksheet } from "./worksheet/opening";
import { WorksheetView } from "./worksheet/WorksheetView";

/** A view that the first answer does not need, and which is fetched when it is wanted. */
function fetched(name: string, load: () => Promise<() => VNode | null>): () => VNode | null {
  let loaded: (() => VNode | null) | undefined;
  return () => {
    const [, setIsLoaded] = useState(false);
    useEffect(() => {
      const show = (view: () => VNode | null) => {
        loaded = view;
        setIsLoaded(true);
      };
      load().then(show, () => warn(`The ${name} could not be loaded.`));
    }, []);
    const View = loaded;
    return View ? <View /> : null;
  };
}

const VIEWS = {
  worksheet: WorksheetView,
  explorer: fetched("explorer", async () => (await import("./explorer/ExplorerView")).ExplorerView),
  sheets: fetched("sheets", async () => (await import("./sheets/SheetsView")).SheetsView),
  manual: fetched("manual", async () => (await import("./manual/ManualView")).ManualView),
};
const THEMES = ["system", "light", "dark"];

function capitalised(word: string): string {
  return word.charAt(0).toUpperCase() + word.slice(1);
}

async function followLink([kind, ...rest]: string[]): Promise<void> {
  if (kind === "sheet-at") return openSheetAt(rest.join("/"));
  if (kind !== "share") return;
  go("worksheet", true);
  try {
    const shared = await unpack(rest.join(""));
    if ("sheet" in shared) go(`sheets/${addSheet(shared)}`, true);
    else openWorksheet(shared.name, shared.entries, shared.files);
  } catch {
    warn("This link cannot be read. It may have been cut short, or made by a newer cgt.");
  }
}

function Theme(): VNode {
  const stored = Stored.at("theme", () => "system");
  const theme = useCell(stored);
  useLayoutEffect(() => document.documentElement.setAttribute("data-theme", theme), [theme]);
  return (
    <select aria-label="Theme" value={theme} onChange={(event) => stored.update(() => event.currentTarget.value)}>
      {THEMES.map((name) => (
        <option key={name} value={name}>
          {name === "system" ? "Auto" : capitalised(name)}
        </option>
      ))}
    </select>
  );
}

function selectAll(field: HTMLTextAreaElement | null): void {
  field?.focus();
  field?.select();
}

function Notices(): VNode {
  const told = useCell(notice);
  const close = () => notice.set(undefined);
  const undo = () => {
    close();
    told?.undo?.();
  };
  return (
    <div role="status">
      {told && (
        <p class={told.isWarning ? "notice warning" : "notice"}>
          <span>{told.text}</span>
          {told.toCopy !== undefined && (
            <textarea aria-label="The text to copy" readonly rows={2} value={told.toCopy} ref={selectAll} />
          )}
          {told.undo && (
            <button type="button" onClick={undo}>
              Undo
            </button>
          )}
          <button type="button" class="quiet" aria-label="Close" onClick={close}>
            ×
          </button>
        </p>
      )}
    </div>
  );
}

export function App(): VNode {
  const parts = useCell(route);
  const name = Object.hasOwn(VIEWS, parts[0] ?? "") ? (parts[0] as keyof typeof VIEWS) : "worksheet";
  const View = VIEWS[name];
  useLayoutEffect(() => void followLink(parts), [parts]);
  useLayoutEffect(() => {
    document.title = `${capitalised(name)} · cgt`;
    if (name !== "worksheet") scrollTo(0, 0);
  }, [name]);
  return (
    <>
      <header>
        <span class="brand">cgt</span>
        <nav aria-label="Views">
          {Object.keys(VIEWS).map((view) => (
            <a key={view} href={`#${view}`} aria-current={view === name ? "page" : undefined}>
              {capitalised(view)}
            </a>
          ))}
        </nav>
        <Theme />
      </header>
      <main>
        <View />
        <Notices />
      </main>
    </>
  );
}
