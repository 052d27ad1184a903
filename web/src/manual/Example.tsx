// Code in the manual, which runs where it stands and apart from the worksheet's variables.

import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { spareEngine } from "../engine/client";
import type { Output, Progress } from "../engine/protocol";
import { Code } from "../parts/Code";
import { Scroller } from "../parts/Markup";
import { Outputs, Working } from "../parts/Outputs";
import { sendToWorksheet } from "../worksheet/opening";
import { files } from "../worksheet/worksheets";

const PLAYS: Output = { kind: "note", text: "To make moves, send this to the worksheet." };

/** `earlier` are the examples that it goes on from. */
export function Example({ code, earlier }: { code: string; earlier: string[] }): VNode {
  const [outputs, setOutputs] = useState<Output[]>([]);
  const [progress, setProgress] = useState<Progress>();
  const stopper = useRef(new AbortController());
  useEffect(() => () => stopper.current.abort(), []);

  const run = async () => {
    stopper.current.abort();
    stopper.current = new AbortController();
    const terms = { signal: stopper.current.signal, files: files() };
    const add = (more: Output[], progress?: Progress) => {
      setOutputs((old) => [...old, ...more]);
      setProgress(progress);
    };
    void spareEngine.ask("reset", {}, { hear: () => setOutputs([]) });
    for (const text of earlier) void spareEngine.ask("run", { text, lines: [], isQuiet: true }, terms);
    const { value, fault } = await spareEngine.ask(
      "run",
      { text: code, lines: [], isQuiet: false },
      { ...terms, hear: add },
    );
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
