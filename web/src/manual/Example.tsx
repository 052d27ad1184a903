// Code in the manual, which runs where it stands and apart from the worksheet's variables.

import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { spareEngine } from "../engine/client";
import type { FromWorker, Output, Progress } from "../engine/protocol";
import { Code } from "../parts/Code";
import { Scroller } from "../parts/Markup";
import { Outputs, Working } from "../parts/Outputs";
import { files } from "../worksheet/files";
import { sendToWorksheet } from "../worksheet/opening";

const PLAYS: Output = { kind: "note", text: "To make moves, send this to the worksheet." };

let last: Promise<unknown> = Promise.resolve();

function inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
  const done = last.then(work);
  last = done;
  return done;
}

/** `earlier` are the examples that it goes on from. */
export function Example({ code, earlier }: { code: string; earlier: string[] }): VNode {
  const [outputs, setOutputs] = useState<Output[]>([]);
  const [progress, setProgress] = useState<Progress>();
  const stopper = useRef(new AbortController());
  useEffect(() => () => stopper.current.abort(), []);

  const run = async () => {
    stopper.current.abort();
    stopper.current = new AbortController();
    const [{ signal }, own] = [stopper.current, { files: files() }];
    const add = (more: Output[], progress?: Progress) => {
      setOutputs((old) => [...old, ...more]);
      setProgress(progress);
    };
    const keepSaved = ({ outputs }: FromWorker) => {
      for (const it of outputs) if (it.kind === "file") own.files = new Map(own.files).set(it.name, it.text);
    };
    // One example's steps must not fall between another's.
    const { value, fault } = await inTurn(async () => {
      await spareEngine.ask("reset", {}, { hear: () => setOutputs([]) });
      for (const text of earlier)
        await spareEngine.ask("replay", { text, lines: [] }, { ...own, signal, hear: keepSaved });
      const hear = ({ outputs, progress }: FromWorker) => add(outputs, progress);
      return spareEngine.ask("run", { text: code, lines: [] }, { ...own, signal, hear });
    });
    add(fault ? [{ kind: "fault", ...fault }] : value.prompt ? [PLAYS] : []);
    setOutputs((all) => (all.length > 0 ? all : [{ kind: "note", text: "It ran, and printed nothing." }]));
  };
  return (
    <div class="example">
      <Scroller class="listing">
        <Code text={code} />
      </Scroller>
      <div class="row">
        <button type="button" class="run" onClick={run}>
          Run
        </button>
        <button type="button" class="quiet" onClick={() => sendToWorksheet(...earlier, code)}>
          Send to worksheet
        </button>
      </div>
      <Outputs outputs={outputs} />
      {progress && <Working what="Working" progress={progress} stop={() => stopper.current.abort()} />}
    </div>
  );
}
