import { acceptCompletion, closeCompletion, currentCompletions, setSelectedCompletion } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, insertNewlineKeepIndent } from "@codemirror/commands";
import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import { Annotation } from "@codemirror/state";
import { EditorView, type KeyBinding, keymap, placeholder } from "@codemirror/view";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Fault } from "../engine/protocol";
import { askSyntax, syntax } from "../engine/syntax";
import { assistance, helpAtCursor, recolour } from "./assistance";

export interface Props {
  text: string;
  label: string;
  example: string;
  /** Those of this very text. */
  faults: Fault[];
  onChange(text: string): void;
  onRun(): void;
  /** An arrow has gone past the first or the last line. */
  onLeave(step: -1 | 1): void;
  onHelp(page: string | undefined): void;
}

/** A change that came from outside, and need not be reported. */
const given = Annotation.define<true>();

function keys(props: () => Props): KeyBinding[] {
  const did = (action: (view: EditorView) => unknown) => (view: EditorView) => {
    action(view);
    return true;
  };
  const leaves = (step: -1 | 1) => (view: EditorView) => {
    const { main } = view.state.selection;
    const [here, edge] = [main.head, step < 0 ? 0 : view.state.doc.length].map((at) => view.coordsAtPos(at)?.top);
    return Math.abs((here ?? 0) - (edge ?? 0)) < 5 && did(() => props().onLeave(step))(view);
  };
  const run = (view: EditorView) => {
    closeCompletion(view);
    props().onRun();
  };
  const enter = (view: EditorView) => {
    const { doc, selection } = view.state;
    const isInside = doc.lines > 1 && doc.sliceString(selection.main.head).includes("\n");
    // An empty line at the end gives up on an open bracket, and so shows its error.
    const givesUp = doc.lines > 1 && doc.line(doc.lines).text.trim() === "";
    const goesOn = isInside || (!givesUp && askSyntax("unfinished", { text: doc.toString() }));
    return goesOn ? insertNewlineKeepIndent(view) : run(view);
  };
  const tab = (view: EditorView) => {
    if (currentCompletions(view.state).length === 0) return false;
    if (acceptCompletion(view)) return true;
    view.dispatch({ effects: setSelectedCompletion(0) });
    return acceptCompletion(view) || true;
  };
  return [
    { key: "Enter", run: did(enter), shift: insertNewlineKeepIndent },
    { key: "Alt-Enter", run: insertNewlineKeepIndent },
    { key: "Mod-Enter", run: did(run) },
    { key: "Tab", run: tab },
    { key: "ArrowUp", run: leaves(-1) },
    { key: "ArrowDown", run: leaves(1) },
    { key: "F1", run: did(async ({ state }) => props().onHelp(await helpAtCursor(state))) },
    { key: "Escape", run: () => props().onHelp(undefined) ?? false },
  ];
}

function underlines(faults: Fault[], length: number): Diagnostic[] {
  return faults.flatMap(({ extent, cause, message, help }) => {
    if (!extent || cause === "interrupted") return [];
    const from = Math.max(0, Math.min(extent[0], length - 1));
    const to = Math.min(Math.max(extent[1], from + 1), length);
    return { from, to, severity: cause === "doubt" ? "warning" : "error", message: [message, help ?? ""].join("\n") };
  });
}

export function Editor(props: Props): VNode {
  const { text, label, example, faults } = props;
  const [place, view, latest] = [useRef<HTMLDivElement>(null), useRef<EditorView | null>(null), useRef(props)];
  latest.current = props;

  // It is made once, and told of changes below.
  useLayoutEffect(() => {
    const editor = new EditorView({
      parent: place.current ?? undefined,
      doc: text,
      extensions: [
        assistance,
        history(),
        keymap.of([...keys(() => latest.current), ...defaultKeymap, ...historyKeymap]),
        EditorView.lineWrapping,
        EditorView.contentAttributes.of(() => ({ "aria-label": latest.current.label, tabindex: "0" })),
        placeholder(example),
        EditorView.updateListener.of(({ docChanged, transactions, state }) => {
          if (docChanged && !transactions.some((it) => it.annotation(given)))
            latest.current.onChange(state.doc.toString());
        }),
      ],
    });
    view.current = editor;
    const unfollow = syntax.follow(() => editor.dispatch({ effects: recolour.of(null) }));
    return () => {
      unfollow();
      editor.destroy();
    };
  }, []);

  useLayoutEffect(() => {
    const editor = view.current;
    if (!editor) return;
    if (editor.state.doc.toString() !== text) {
      editor.dispatch({ changes: { from: 0, to: editor.state.doc.length, insert: text }, annotations: given.of(true) });
    }
    editor.contentDOM.setAttribute("aria-label", label);
  }, [text, label, view]);

  useLayoutEffect(() => {
    view.current?.dispatch(setDiagnostics(view.current.state, underlines(faults, view.current.state.doc.length)));
  }, [faults, view]);

  return <div ref={place} class="editor" />;
}
