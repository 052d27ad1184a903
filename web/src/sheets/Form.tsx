// One sheet, marked as it is filled in.

import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { spareEngine } from "../engine/client";
import type { Blank } from "../engine/protocol";
import { Keys } from "../parts/Keys";
import { Trouble, Working } from "../parts/Outputs";
import { useCell } from "../store/cell";
import { copyLink } from "../store/links";
import { warn } from "../store/notices";
import { go } from "../store/route";
import { download } from "../store/transfers";
import { files } from "../worksheet/files";
import { useMarking } from "./marking";
import { Question } from "./Question";
import { COURSE, importsOf, sheet, textOf, withTrailer } from "./sheets";
import { useReply } from "./useReply";

const MILLISECONDS_AFTER_NAMING = 300;

/** The numbers follow the name as it is typed, so that the two on the screen always go together. */
function Naming({ student, name }: { student: string | null; name(student: string | null): void }): VNode {
  return (
    <form class="row" onSubmit={(event) => event.preventDefault()}>
      <label>
        Your name{" "}
        <input autocomplete="name" value={student ?? ""} onInput={(event) => name(event.currentTarget.value || null)} />
      </label>
      <span class="hint">Each student has their own numbers, so spell it as your teacher does.</span>
    </form>
  );
}

export function Form({ id }: { id: string }): VNode {
  const stored = sheet(id);
  const own = useCell(stored);
  const { name, text, student, answers } = own;
  const [wantsAnswers, setWantsAnswers] = useState(false);
  const asked = { ...textOf(own), student: student?.trim() || null };
  const delay = student === null ? 0 : MILLISECONDS_AFTER_NAMING;
  const setting = useReply("exercise", { sheet: asked }, { engine: spareEngine, files: () => files(own.files), delay });
  const exercise = setting.reply?.value;
  const isSetOut = exercise !== undefined && JSON.stringify(setting.task?.sheet) === JSON.stringify(asked);
  const hasBlanks = exercise?.passages.some(({ blanks }) => blanks.length > 0) ?? false;
  const mayShowAnswers = COURSE.has(id) || (exercise?.shows_answers ?? false);
  const marking = useMarking(stored, isSetOut && hasBlanks ? asked : undefined, !(mayShowAnswers && wantsAnswers));
  const { marked } = marking;
  const marks = marked && `${marked.earned} of ${marked.out_of} marks${marking.isPartial ? " so far" : ""}`;
  const title = exercise?.title;

  useEffect(() => scrollTo(0, 0), []);
  useEffect(
    () => void (stored.exists && marks && stored.update((old) => ({ ...old, title, marks }))),
    [stored, title, marks],
  );

  const answer = (index: number, text: string) =>
    stored.update((old) => {
      const length = Math.max(old.answers.length, index + 1);
      return { ...old, answers: Array.from({ length }, (_, at) => (at === index ? text : (old.answers[at] ?? ""))) };
    });
  const save = async () => {
    const terms = { files: files(own.files) };
    const named = await spareEngine.ask("exercise", { sheet: asked }, terms);
    const { value, fault } = await spareEngine.ask("fill", { sheet: asked, answers }, terms);
    if (value !== undefined && named.value) download(named.value.file_name, await withTrailer(value, own));
    else warn((fault ?? named.fault)?.message ?? "");
  };
  const remove = () => {
    if (!confirm(COURSE.has(id) ? "Delete your answers to this sheet?" : "Delete this sheet and your answers?")) return;
    stored.remove();
    go("sheets");
  };
  // The later questions may use a variable whose new value has not been marked.
  const hasChanged = ({ index, name }: Blank) =>
    name !== null && (answers[index] ?? "") !== (marking.answers[index] ?? "");
  const changedAt = marking.isPartial
    ? -1
    : (exercise?.passages.findIndex(({ blanks }) => blanks.some(hasChanged)) ?? -1);
  const firstChanged = changedAt < 0 ? Infinity : changedAt;
  const [busy, fault] = [setting.busy?.progress ? setting.busy : marking.busy, setting.reply?.fault ?? marking.fault];
  return (
    <div class="column sheet">
      <h1>{title ?? name}</h1>
      <div class="toolbar">
        <a href="#sheets">All sheets</a>
        {hasBlanks && (asked.student !== null || !exercise?.is_individual) && (
          <button type="button" onClick={save}>
            Download with answers
          </button>
        )}
        {(hasBlanks || exercise?.is_individual) && (
          <button type="button" onClick={() => copyLink({ name, sheet: text, files: importsOf(own) })}>
            Share blank sheet
          </button>
        )}
        <button type="button" onClick={remove}>
          {COURSE.has(id) ? "Clear" : "Delete"}
        </button>
        {mayShowAnswers && (
          <label>
            <input type="checkbox" checked={wantsAnswers} onChange={() => setWantsAnswers(!wantsAnswers)} /> Show the
            answer when I am wrong
          </label>
        )}
      </div>
      {exercise?.is_individual && (
        <Naming student={student} name={(student) => stored.update((old) => ({ ...old, student }))} />
      )}
      <div class="score">
        <p role="status">{marks}</p>
        {busy && <Working what="Marking" {...busy} />}
        {marking.resume && (
          <button type="button" onClick={marking.resume}>
            Mark the slow answers
          </button>
        )}
      </div>
      {fault && <Trouble fault={fault} />}
      {exercise?.errors.map((error, index) => (
        <Trouble
          key={index}
          fault={{ ...error, message: `line ${error.line ?? 1} of the sheet itself: ${error.message}` }}
        />
      ))}
      {exercise?.passages.map((passage, index) => (
        <Question
          key={index}
          passage={passage}
          answers={answers}
          marking={marking}
          isBehind={index >= firstChanged}
          answer={answer}
        />
      ))}
      {isSetOut && !hasBlanks && (asked.student !== null || !exercise.is_individual) && (
        <p class="hint">
          This file has no blanks, so it is not marked here. If it has answers, open their blank sheet first, and then
          this again. To run it, open it in the worksheet.
        </p>
      )}
      <Keys />
    </div>
  );
}
