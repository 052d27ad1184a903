// Formulas, and HTML from the engine or the manual.

import purifier from "dompurify";
import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Shown } from "../engine/protocol";
import { typeset } from "./math";

/** With more formulas than this, as in a large table, the rest stay in Unicode. */
const MOST_FORMULAS = 600;

/** What scrolls must be reached by the keyboard, and what does not should not be a stop. */
const scrollers = new ResizeObserver((changes) => {
  for (const { target } of changes) {
    if (!target.isConnected) scrollers.unobserve(target);
    const scrolls = target.scrollWidth > target.clientWidth || target.scrollHeight > target.clientHeight;
    if (scrolls) target.setAttribute("tabindex", "0");
    else target.removeAttribute("tabindex");
  }
});

export function Scroller({ children, class: kind = "" }: { children: ComponentChildren; class?: string }): VNode {
  const element = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (!element.current) return;
    scrollers.unobserve(element.current);
    scrollers.observe(element.current);
  });
  return (
    <div ref={element} class={`scroller ${kind}`}>
      {children}
    </div>
  );
}

export function Formula({ shown: { latex, unicode } }: { shown: Shown }): VNode {
  const element = useRef<HTMLSpanElement>(null);
  useLayoutEffect(() => void (element.current && typeset(element.current, latex, unicode)), [latex, unicode]);
  return <span ref={element} class="math" />;
}

function describePicture(picture: SVGElement): void {
  const words = Array.from(picture.querySelectorAll("text"), (text) => text.textContent ?? "");
  const sentences = words.filter((text) => text.length > 8).join(" ");
  picture.setAttribute("role", "img");
  picture.setAttribute("aria-label", `Picture. ${sentences}`.slice(0, 400));
}

interface Props {
  html: string;
  /** Changes the elements before they are shown. */
  adapt?(fragment: DocumentFragment): void;
}

/** The engine escapes users' text. This is a second guard, which also covers what comes back from storage. */
export function Markup({ html, adapt }: Props): VNode {
  const element = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const fragment = purifier.sanitize(html, { RETURN_DOM_FRAGMENT: true, FORBID_ATTR: ["style"] });
    if (!fragment) return;
    const formulas = [...fragment.querySelectorAll<HTMLElement>(".math[data-latex]")];
    // Digits need only the font.
    for (const formula of formulas.filter((it) => !/^\d+$/.test(it.textContent)).slice(0, MOST_FORMULAS)) {
      formula.closest("th")?.setAttribute("aria-label", formula.textContent);
      typeset(formula, formula.dataset.latex ?? "", formula.textContent);
    }
    adapt?.(fragment);
    for (const wide of fragment.querySelectorAll("table, pre, svg[font-family], svg:has(> g)")) {
      if (wide instanceof SVGElement) describePicture(wide);
      const scroller = document.createElement("div");
      scroller.className = wide instanceof SVGElement ? "scroller picture" : "scroller";
      wide.replaceWith(scroller);
      scroller.append(wide);
      scrollers.observe(scroller);
    }
    element.current?.replaceChildren(fragment);
  }, [html, adapt]);
  return <div ref={element} class="markup" />;
}

/** A sentence of the engine's, in which backquotes enclose code. */
export function Sentence({ text }: { text: string }): VNode {
  return <>{text.split("`").map((piece, index) => (index % 2 ? <code key={index}>{piece}</code> : piece))}</>;
}
