// Marking as the student types. Slow answers are marked on a worker of their own, so that they hold up nothing.

import { useEffect, useState } from "preact/hooks";
import { Engine } from "../engine/client";
import type { Fault, Marked, SheetText } from "../engine/protocol";
import type { Stored } from "../store/stored";
import { files } from "../worksheet/files";
import type { Sheet } from "./sheets";
import { type Asked, useReply } from "./useReply";

const MILLISECONDS_BEFORE_MARKING = 300;
/** What a statement gets at first. */
const QUICK_SECONDS = 1;
/** One step of a calculation may not notice that limit. After so long, the answers that have just changed are blamed. */
const MILLISECONDS_OF_SILENCE = 3000;

const [quickEngine, patientEngine] = [new Engine(), new Engine()];

export interface Marking {
  marked?: Marked;
  /** The answers that those marks are for. */
  answers: string[];
  /** Whether some question is still to be marked, since it takes long. */
  isPartial: boolean;
  fault?: Fault;
  busy?: Asked<"mark">["busy"];
  /** Set if the marking of the slow answers has been stopped. */
  resume?(): void;
}

export function useMarking(stored: Stored<Sheet>, sheet: SheetText | undefined, hidesAnswers: boolean): Marking {
  const { answers, slow = [], files: own } = stored.value;
  const isSlow = (answer: string, index: number) => answer !== "" && slow[index] === answer;
  const taskFor = (answers: string[]) => sheet && { sheet, answers, hidesAnswers };
  const manner = { files: () => files(own), delay: MILLISECONDS_BEFORE_MARKING };
  const others = answers.map((answer, index) => (isSlow(answer, index) ? "" : answer));
  const quick = useReply("mark", taskFor(others), { ...manner, engine: quickEngine, seconds: QUICK_SECONDS });
  const [stoppedAt, setStoppedAt] = useState<string>();

  const blame = (isBlamed: (answer: string, index: number) => boolean, asked: string[]) => {
    if (!asked.some((answer, index) => answer !== "" && isBlamed(answer, index))) return;
    stored.update((old) => ({
      ...old,
      slow: asked.map((it, at) => (it !== "" && isBlamed(it, at) ? it : (old.slow?.[at] ?? ""))),
    }));
  };
  useEffect(
    () => blame((_, index) => quick.reply?.value?.refusals[index]?.cause === "limit", quick.task?.answers ?? []),
    [quick.reply],
  );
  useEffect(() => {
    if (!quick.busy) return;
    const timer = setTimeout(
      () => blame((answer, index) => answer !== quick.task?.answers[index], others),
      MILLISECONDS_OF_SILENCE,
    );
    return () => clearTimeout(timer);
  }, [quick.busy]);

  const isNeeded = answers.some(isSlow) || (quick.reply?.value?.questions.some((grade) => grade.is_cut_short) ?? false);
  const slowOnes = JSON.stringify(answers.filter(isSlow));
  const isStopped = stoppedAt === slowOnes;
  const patient = useReply("mark", isNeeded && !isStopped ? taskFor(answers) : undefined, {
    ...manner,
    engine: patientEngine,
  });
  const isWhole = isNeeded && patient.reply?.value && JSON.stringify(patient.task) === JSON.stringify(taskFor(answers));
  const { reply, task } = isWhole ? patient : quick;
  const isCurrent = JSON.stringify(task?.sheet) === JSON.stringify(sheet);
  return {
    marked: isCurrent ? reply?.value : undefined,
    answers: task?.answers ?? [],
    isPartial: isNeeded && !isWhole,
    fault: quick.reply?.fault,
    busy: patient.busy ? { ...patient.busy, stop: () => setStoppedAt(slowOnes) } : quick.busy?.progress && quick.busy,
    resume: isNeeded && isStopped ? () => setStoppedAt(undefined) : undefined,
  };
}
