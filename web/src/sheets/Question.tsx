// A passage of a sheet, with its answer boxes and its marking.

import type { VNode } from "preact";
import type { Blank, Passage } from "../engine/protocol";
import { Markup, Sentence } from "../parts/Markup";
import { Options } from "../parts/Options";
import type { Marking } from "./marking";

const RELATIONS = { "<": "< less", "==": "= equal", ">": "> greater", "||": "‖ confused" };
const VERDICTS = {
  passed: "✓ Right",
  failed: "✗ Not right",
  error: "✗ Error",
  missing: "✗ Not marked",
  unanswered: "",
};

interface Props {
  passage: Passage;
  answers: string[];
  marking: Marking;
  /** Whether an earlier answer that it may use has changed since the marking. */
  isBehind: boolean;
  answer(index: number, text: string): void;
}

function nextBox(event: KeyboardEvent): void {
  if (event.key !== "Enter") return;
  const boxes = [...document.querySelectorAll<HTMLElement>(".answer input, .answer button:first-child")];
  boxes[boxes.indexOf(event.currentTarget as HTMLElement) + 1]?.focus();
}

export function Question({ passage: { html, question, blanks }, answers, marking, isBehind, answer }: Props): VNode {
  const isChanged = blanks.some(({ index }) => (answers[index] ?? "") !== (marking.answers[index] ?? ""));
  const found = question === null ? undefined : marking.marked?.questions[question];
  const isSlow =
    marking.isPartial &&
    (found?.is_cut_short || blanks.some(({ index }) => marking.marked?.refusals[index]?.cause === "limit"));
  const isUnmarked = isChanged || isSlow;
  const marked = isUnmarked || isBehind ? undefined : marking.marked;
  const grade = marked && found;
  const refusals = blanks.flatMap(({ index }) => marked?.refusals[index] ?? []).slice(0, 1);
  const verdict = refusals.length > 0 ? "This cannot be marked yet" : VERDICTS[grade?.standing ?? "unanswered"];
  const feedback = `feedback-${blanks[0]?.index ?? `q${question}`}`;
  const box = ({ index, name, is_relation }: Blank, place: number) => {
    const title = `${name ?? "Answer"}${blanks.filter((blank) => blank.name === name).length > 1 ? ` ${place + 1}` : ""}`;
    const label = question === null ? title : `${title}, question ${question + 1}`;
    const text = answers[index] ?? "";
    return is_relation ? (
      <div key={index} class="answer">
        <Options
          label={label}
          options={RELATIONS}
          value={text}
          set={(sign) => answer(index, sign)}
          clear={() => answer(index, "")}
        />
      </div>
    ) : (
      <label key={index} class="answer">
        <span>{title}</span>
        <input
          class="code"
          aria-label={label}
          aria-describedby={feedback}
          aria-invalid={refusals.length > 0 || (text !== "" && grade?.standing === "failed")}
          autocomplete="off"
          autocapitalize="off"
          autocorrect="off"
          spellcheck={false}
          enterkeyhint="next"
          value={text}
          onInput={(event) => answer(index, event.currentTarget.value)}
          onKeyDown={nextBox}
        />
      </label>
    );
  };
  if (question === null && blanks.length === 0) return <Markup html={html} />;
  const reasons = [...(grade?.reasons ?? []), ...refusals.flatMap(({ message, help }) => [message, help ?? []].flat())];
  return (
    <div class={`question ${grade?.standing ?? "unanswered"}`}>
      <Markup html={html} />
      {blanks.map(box)}
      <div id={feedback} class="feedback" aria-live="polite">
        <strong>{isUnmarked && blanks.some(({ index }) => answers[index]) ? "Not marked yet" : verdict}</strong>
        {reasons.map((reason) => (
          <p key={reason}>
            <Sentence text={reason} />
          </p>
        ))}
        {grade?.expected && (
          <p>
            Expected: <code>{grade.expected}</code>
          </p>
        )}
      </div>
    </div>
  );
}
