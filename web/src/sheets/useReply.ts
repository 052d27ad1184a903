import { useEffect, useState } from "preact/hooks";
import type { Engine } from "../engine/client";
import type { Files, Progress, ReplyTo, Tasks } from "../engine/protocol";

export interface Asked<Type extends keyof Tasks> {
  /** The last reply, and what that was to. It stays until there is another. */
  reply?: ReplyTo<Type>;
  task?: Tasks[Type][0];
  /** Set while the engine is at work on the present task. */
  busy?: { progress?: Progress; stop(): void };
}

interface Manner {
  engine: Engine;
  files(): Files;
  /** In milliseconds, for which the task must stay the same. */
  delay: number;
  /** For each statement. */
  seconds?: number;
}

/** The reply to a task, which is asked again when it has stopped changing. */
export function useReply<Type extends keyof Tasks>(
  type: Type,
  wanted: Tasks[Type][0] | undefined,
  { engine, files, delay, seconds }: Manner,
): Asked<Type> {
  const [asked, setAsked] = useState<Asked<Type>>({});
  const key = JSON.stringify(wanted);
  useEffect(() => {
    setAsked((old) => ({ ...old, busy: undefined }));
    if (key === undefined) return;
    const [task, stopper] = [JSON.parse(key), new AbortController()];
    let isWanted = true;
    const stop = () => stopper.abort();
    const show = (progress?: Progress) => isWanted && setAsked((old) => ({ ...old, busy: { progress, stop } }));
    const ask = async () => {
      show();
      const terms = { signal: stopper.signal, seconds, files: files() };
      const reply = await engine.ask(type, task, { ...terms, hear: ({ progress }) => progress && show(progress) });
      if (isWanted) setAsked({ reply, task });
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
