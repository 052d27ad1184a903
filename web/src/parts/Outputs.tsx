// What a run has said.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Fault, Output, Progress, Shown } from "../engine/protocol";
import { copy, download } from "../store/transfers";
import { Formula, Markup, Scroller, Sentence } from "./Markup";
import "./outputs.css";

const WORDS = ["string", "function", "ruleset", "tex"];
const LARGEST_DOUBLED = 1200;
const VERDICTS = { passed: "✓ passed", failed: "✗ failed", unanswered: "? unanswered" };

function Copy({ name, text }: { name: string; text: string }): VNode {
  const [isCopied, setCopied] = useState(false);
  const click = async () => {
    setCopied(await copy(text));
    setTimeout(() => setCopied(false), 1500);
  };
  return (
    <button type="button" class="quiet" onClick={click}>
      {isCopied ? "Copied" : `Copy ${name}`}
    </button>
  );
}

/** Twice as large, to be sharp in print, unless it is large already. */
async function rasterised(svg: string): Promise<Blob> {
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  await image.decode();
  const scale = Math.max(image.width, image.height) <= LARGEST_DOUBLED ? 2 : 1;
  const canvas = new OffscreenCanvas(scale * image.width, scale * image.height);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}

function Result({ shown, explore }: { shown: Shown; explore?(): void }): VNode {
  const { html, svg, csv, text, latex, unicode, valueKind, isShortened } = shown;
  const figure = html ?? svg;
  const isWords = WORDS.includes(valueKind) || isShortened || unicode.includes("\n");
  return (
    <div class={figure ? "result figure" : "result"} data-text={figure ? undefined : text}>
      {figure ? (
        <Markup html={figure} />
      ) : (
        <Scroller class={isWords ? "printed" : "value"}>{isWords ? unicode : <Formula shown={shown} />}</Scroller>
      )}
      <div class="actions">
        {isShortened && <span class="hint">Cut short. Use save for the whole.</span>}
        {explore && (
          <button type="button" class="quiet" onClick={explore}>
            Explore
          </button>
        )}
        <Copy name="text" text={text} />
        {latex && <Copy name="LaTeX" text={latex} />}
        {csv && (
          <button type="button" class="quiet" onClick={() => download("table.csv", csv)}>
            Download CSV
          </button>
        )}
        {svg && (
          <button type="button" class="quiet" onClick={() => download("picture.svg", svg)}>
            Download SVG
          </button>
        )}
        {svg && (
          <button type="button" class="quiet" onClick={async () => download("picture.png", await rasterised(svg))}>
            Download PNG
          </button>
        )}
      </div>
    </div>
  );
}

export function Trouble({ fault: { cause, message, help, report, extent } }: { fault: Fault }): VNode {
  if (cause === "interrupted") return <p class="hint">Stopped.</p>;
  // The report adds the place of a fault in another entry or file, and the calls that led to it.
  const saysMore = report && (extent ? /\n\s*in /.test(report) : report.includes(",-["));
  return (
    <div class={cause === "doubt" ? "fault warning" : "fault"}>
      <p>
        <strong>{cause === "doubt" ? "Warning" : "Error"}:</strong> <Sentence text={message} />
      </p>
      {help && (
        <p class="advice">
          <Sentence text={help} />
        </p>
      )}
      {saysMore && (
        <details>
          <summary>Where it happened</summary>
          <Scroller class="printed">{report}</Scroller>
        </details>
      )}
    </div>
  );
}

function One({ output, explore }: { output: Output; explore?(): void }): VNode {
  switch (output.kind) {
    case "result":
      return <Result shown={output} explore={explore} />;
    case "print":
      return <Scroller class="printed">{output.text}</Scroller>;
    case "fault":
      return <Trouble fault={output} />;
    case "note":
      return <p class="hint">{output.text}</p>;
    case "file":
      return (
        <p>
          <button type="button" onClick={() => download(output.name, output.text)}>
            Download {output.name}
          </button>
        </p>
      );
    case "check":
      return (
        <div class={`check ${output.verdict}`}>
          <strong>{VERDICTS[output.verdict]}</strong> {output.label}
          {output.details && <Scroller class="printed">{output.details}</Scroller>}
        </div>
      );
  }
}

export function Outputs({ outputs, explore }: { outputs: Output[]; explore?(): void }): VNode {
  return (
    <div class="outputs" aria-live="polite">
      {outputs.map((output, index) => (
        <One key={index} output={output} explore={explore} />
      ))}
    </div>
  );
}

export function Working({ what, progress, stop }: { what: string; progress?: Progress; stop(): void }): VNode {
  const figures = progress && [
    `${progress.seconds.toFixed(1)} s`,
    ...(progress.cells ? [`${progress.cells.join(" of ")} cells`] : []),
    ...(progress.positions > 0 ? [`${progress.positions.toLocaleString("en")} positions`] : []),
    `${Math.round(progress.bytes / 2 ** 20)} MB`,
  ];
  return (
    <p class="progress">
      <progress aria-label={what} />
      <button type="button" onClick={stop}>
        Stop
      </button>
      <span>{[what, ...(figures ?? [])].join(" · ")}</span>
    </p>
  );
}
