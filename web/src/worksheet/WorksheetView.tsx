import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import { Keys } from "../parts/Keys";
import { OpenButton } from "../parts/OpenButton";
import { Working } from "../parts/Outputs";
import { useCell } from "../store/cell";
import { copyLink } from "../store/links";
import { changes } from "../store/stored";
import { download, scriptName } from "../store/transfers";
import { EntryRow } from "./EntryRow";
import { namedIn, withImports } from "./files";
import { journal } from "./journal";
import { openFiles } from "./opening";
import { activity, runAll, stop } from "./runner";
import { staleInputs } from "./staleness";
import { filesOf, lost, restoring } from "./variables";
import { Welcome } from "./Welcome";
import { addWorksheet, allWorksheets, current, removeWorksheet, runs, script, texts, worksheet } from "./worksheets";
import "./worksheet.css";

/** Further entries get their editors when they come into sight. */
const EAGER_ENTRIES = 20;
const MOST_NAMES = 6;
const LISTS = new Intl.ListFormat("en-GB");

/** Names for a sentence. What the engine keeps besides variables has a phrase for its name. */
function listed(names: string[] = []): string {
  if (names.length === 0) return "";
  const shown = names.slice(0, MOST_NAMES).map((name) => (name.startsWith("the ") ? name : `\`${name}\``));
  return LISTS.format(names.length > MOST_NAMES ? [...shown, "more"] : shown);
}

function Toolbar({ id }: { id: string }): VNode {
  const sheet = worksheet(id).value;
  const rename = () => {
    const name = prompt("The worksheet's name:", sheet.name)?.trim();
    if (name) worksheet(id).update((old) => ({ ...old, name }));
  };
  const remove = () => confirm(`Delete "${sheet.name}" from this browser?`) && removeWorksheet(id);
  const share = () => {
    const opened = sheet.entries.flatMap((entry) => runs(id).value[entry.id]?.basis?.files.map(([name]) => name) ?? []);
    const files = withImports([...namedIn(script(sheet)), ...opened], filesOf(id));
    return copyLink({ name: sheet.name, entries: texts(sheet), files });
  };
  const actions: [string, () => unknown][] = [
    ["Download", () => download(scriptName(sheet.name), script(sheet))],
    ["Share", share],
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
      <OpenButton label="Open" open={openFiles} />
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
  const [steps, losses, restored] = [useCell(journal(id)), useCell(lost), useCell(restoring)];
  useCell(changes);
  let files: Map<string, string> | undefined;
  const stale = staleInputs(lastRuns, steps, losses, () => {
    files ??= filesOf(id);
    return files;
  });
  const [waiting, lostOf] = [new Set(queued), Map.groupBy(losses.keys(), (name) => losses.get(name))];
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
      {restored && (
        <div class="restoring">
          <Working what="Bringing back variables" progress={restored.progress} stop={stop} />
        </div>
      )}
      <ol class="entries">
        {entries.map((entry, index) => (
          <EntryRow
            key={entry.id}
            sheet={id}
            entry={entry}
            number={index + 1}
            last={lastRuns[entry.id]}
            running={running?.entry === entry.id ? running : undefined}
            isQueued={waiting.has(entry.id)}
            isEager={index < EAGER_ENTRIES || index === entries.length - 1}
            changed={listed(stale.get(entry.id))}
            lost={listed(lostOf.get(entry.id))}
          />
        ))}
      </ol>
      <Keys />
    </div>
  );
}
