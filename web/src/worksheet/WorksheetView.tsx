import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import { Keys } from "../parts/Keys";
import { OpenButton } from "../parts/OpenButton";
import { useCell } from "../store/cell";
import { copyLink } from "../store/links";
import { changes } from "../store/stored";
import { download, scriptName } from "../store/transfers";
import { EntryRow } from "./EntryRow";
import { openFile } from "./opening";
import { activity, runAll, stop } from "./runner";
import { Welcome } from "./Welcome";
import { addWorksheet, allWorksheets, current, removeWorksheet, runs, script, texts, worksheet } from "./worksheets";
import "./worksheet.css";

function Toolbar({ id }: { id: string }): VNode {
  useCell(changes);
  const sheet = worksheet(id).value;
  const rename = () => {
    const name = prompt("The worksheet's name:", sheet.name)?.trim();
    if (name) worksheet(id).update((old) => ({ ...old, name }));
  };
  const remove = () => confirm(`Delete "${sheet.name}" from this browser?`) && removeWorksheet(id);
  const actions: [string, () => unknown][] = [
    ["Download", () => download(scriptName(sheet.name), script(sheet))],
    ["Share", () => copyLink({ name: sheet.name, entries: texts(sheet) })],
    ["Run all", () => runAll(id, true)],
    ["Rename", rename],
    ["Delete", remove],
  ];
  return (
    <div class="toolbar">
      <select aria-label="Worksheet" value={id} onChange={(event) => current.set(event.currentTarget.value)}>
        {[...new Set([id, ...allWorksheets()])].map((other) => (
          <option key={other} value={other}>
            {worksheet(other).value.name}
          </option>
        ))}
      </select>
      <button type="button" onClick={() => addWorksheet("Worksheet", [])}>
        New
      </button>
      <OpenButton label="Open" open={openFile} />
      {worksheet(id).exists &&
        actions.map(([name, action]) => (
          <button key={name} type="button" onClick={action}>
            {name}
          </button>
        ))}
    </div>
  );
}

export function WorksheetView(): VNode {
  const id = useCell(current);
  const [{ name, entries }, lastRuns, { queued, running }] = [
    useCell(worksheet(id)),
    useCell(runs(id)),
    useCell(activity),
  ];
  const isFirst = entries.length === 1 && Object.keys(lastRuns).length === 0;
  useEffect(() => {
    const stopOnEscape = (event: KeyboardEvent) => event.key === "Escape" && !event.defaultPrevented && stop();
    addEventListener("keydown", stopOnEscape);
    return () => removeEventListener("keydown", stopOnEscape);
  }, []);
  return (
    <div class="column">
      {!isFirst && <h1 class="unseen">{name}</h1>}
      <Toolbar id={id} />
      <Welcome isFirst={isFirst} />
      <ol class="entries">
        {entries.map((entry, index) => (
          <EntryRow
            key={entry.id}
            sheet={id}
            entry={entry}
            number={index + 1}
            last={lastRuns[entry.id]}
            running={running?.entry === entry.id ? running : undefined}
            isQueued={queued.includes(entry.id)}
          />
        ))}
      </ol>
      <Keys />
    </div>
  );
}
