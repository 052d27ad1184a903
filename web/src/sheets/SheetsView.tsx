import type { VNode } from "preact";
import { OpenButton } from "../parts/OpenButton";
import { useCell } from "../store/cell";
import { route } from "../store/route";
import { changes } from "../store/stored";
import { Form } from "./Form";
import { COURSE, openedSheets, openSheets, sheet } from "./sheets";
import "./sheets.css";

function List({ ids }: { ids: string[] }): VNode {
  const row = (id: string) => {
    const { name, text, title, marks, student } = sheet(id).value;
    // Each sheet of the course starts with its title.
    const heading = COURSE.has(id) ? text.slice(2, text.indexOf("\n")) : (title ?? name);
    return (
      <li key={id}>
        <a href={`#sheets/${id}`}>
          <span>{heading}</span> <span class="hint">{[student, marks].filter(Boolean).join(", ")}</span>
        </a>
      </li>
    );
  };
  return <ul class="cards">{ids.map(row)}</ul>;
}

export function SheetsView(): VNode {
  const [, id = ""] = useCell(route);
  useCell(changes);
  const opened = openedSheets();
  if (COURSE.has(id) || opened.includes(id)) return <Form key={id} id={id} />;
  return (
    <div class="column">
      <h1>Exercise sheets</h1>
      <p>Each answer is marked as you type it, and is kept in this browser.</p>
      <h2>Your teacher's sheets</h2>
      <p>
        <OpenButton label="Open a sheet" open={openSheets} />{" "}
        <span class="hint">
          It is a <code>.cgt</code> file; choose any that it imports with it. Teachers: see{" "}
          <a href="#manual/sheets">how to write one</a>.
        </span>
      </p>
      {opened.length > 0 && <List ids={opened} />}
      <h2>The course</h2>
      <List ids={[...COURSE.keys()]} />
    </div>
  );
}
