// One sheet, marked as it is filled in.

import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { spareEngine, type Terms } from "../engine/client";
import type { Progress, ReplyTo, Tasks } from "../engine/protocol";
import { Keys } from "../parts/Keys";
import { Trouble, Working } from "../parts/Outputs";
import { useCell } from "../store/cell";
import { copyLink } from "../store/links";
import { warn } from "../store/notices";
import { go } from "../store/route";
import { download, scriptName } from "../store/transfers";
import { files } from "../worksheet/worksheets";
import { Question } from "./Question";
import { COURSE, sheet } from "./sheets";

const MILLISECONDS_BEFORE_MARKING = 300;

interface Asked<Type extends keyof Tasks> {
  reply?: ReplyTo<Type>;
  busy?: { progress: Progress; stop(): void };
}

/** The reply to a task, which is asked again when it has stopped changing. The last reply stays until then. */
function useReply<Type extends keyof Tasks>(type: Type, task: Tasks[Type][0] | undefined, delay: number): Asked<Type> {
  const [asked, setAsked] = useState<Asked<Type>>({});
  const key = JSON.stringify(task);
  useEffect(() => {
    if (key === undefined) return;
    const stopper = new AbortController();
    let isWanted = true;
    const stop = () => stopper.abort();
    const hear: Terms["hear"] = (_, progress) =>
      isWanted && progress && setAsked((old) => ({ ...old, busy: { progress, stop } }));
    const ask = async () => {
      const reply = await spareEngine.ask(type, JSON.parse(key), { signal: stopper.signal, hear, files: files() });
      if (isWanted) setAsked({ reply });
    };
    const timer = setTimeout(ask, delay);
    return () => {
      isWanted = false;
      clearTimeout(timer);
      stop();
    };
  }, [type, key, delay]);
  return asked;
}

function Naming({ student, name }: { student: string | null; name(student: string): void }): VNode {
  const field = useRef<HTMLInputElement>(null);
  const submit = (event: Event) => {
    event.preventDefault();
    if (field.current?.value.trim()) name(field.current.value.trim());
  };
  return (
    <form class="row" onSubmit={submit}>
      <label>
        Your name <input ref={field} autocomplete="name" defaultValue={student ?? ""} />
      </label>
      <button type="submit">Get my numbers</button>
      <span class="hint">Each student has their own, so spell it as your teacher does.</span>
    </form>
  );
}

export function Form({ id }: { id: string }): VNode {
  const stored = sheet(id);
  const { name, text, student, answers } = useCell(stored);
  const [hidesAnswers, setHidesAnswers] = useState(true);
  const setting = useReply("exercise", { sheet: { name, text, student } }, 0);
  const exercise = setting.reply?.value;
  const isReady = exercise !== undefined && (student !== null || !exercise.is_individual);
  const task = { sheet: { name, text, student }, answers, hidesAnswers };
  const marking = useReply("mark", isReady ? task : undefined, MILLISECONDS_BEFORE_MARKING);
  const marked = marking.reply?.value;
  const marks = marked && `${marked.earned} of ${marked.out_of} marks`;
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
    const { value, fault } = await spareEngine.ask("mark", task, { files: files() });
    if (value) download(scriptName(name), value.script);
    else warn(fault.message);
  };
  const remove = () => {
    if (!confirm(COURSE.has(id) ? "Delete your answers to this sheet?" : "Delete this sheet and your answers?")) return;
    stored.remove();
    go("sheets");
  };
  const [busy, fault] = [setting.busy ?? marking.busy, setting.reply?.fault ?? marking.reply?.fault];
  return (
    <div class="column sheet">
      <h1>{title ?? name}</h1>
      <div class="toolbar">
        <a href="#sheets">All sheets</a>
        {isReady && (
          <button type="button" onClick={save}>
            Download with answers
          </button>
        )}
        <button type="button" onClick={() => copyLink({ name, sheet: text })}>
          Share blank sheet
        </button>
        <button type="button" onClick={remove}>
          {COURSE.has(id) ? "Clear" : "Delete"}
        </button>
        <label>
          <input type="checkbox" checked={!hidesAnswers} onChange={() => setHidesAnswers(!hidesAnswers)} /> Show the
          answer when I am wrong
        </label>
      </div>
      {exercise?.is_individual && (
        <Naming student={student} name={(student) => stored.update((old) => ({ ...old, student }))} />
      )}
      <div class="score">
        <p role="status">{marks}</p>
        {busy && <Working what="Marking" {...busy} />}
      </div>
      {fault && <Trouble fault={fault} />}
      {exercise?.errors.map((error, index) => (
        <Trouble
          key={index}
          fault={{ ...error, message: `line ${error.line ?? 1} of the sheet itself: ${error.message}` }}
        />
      ))}
      {exercise?.passages.map((passage, index) => (
        <Question key={index} passage={passage} answers={answers} marked={marked} answer={answer} />
      ))}
      {marked?.questions.length === 0 && (
        <p class="hint">This file has no questions. To run it, open it in the worksheet.</p>
      )}
      <Keys />
    </div>
  );
}
