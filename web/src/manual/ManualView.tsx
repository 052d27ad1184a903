import { marked } from "marked";
import type { VNode } from "preact";
import { useEffect, useMemo } from "preact/hooks";
import { Markup, Sentence } from "../parts/Markup";
import { useCell } from "../store/cell";
import { go, route } from "../store/route";
import { Example } from "./Example";
import { blocksOf, PAGES, type Page, relink, search } from "./pages";
import "./manual.css";

const MOST_RESULTS = 30;
const EXCERPT = 180;
const SEARCH = "search";

function contents(page: Page): VNode[] {
  const adapt = (fragment: DocumentFragment) => relink(fragment, page.name);
  let earlier: string[] = [];
  return blocksOf(page).map((block, index) => {
    // Every block of the function reference is an example.
    if (block.type !== "code" || !(page.name === "functions" || block.lang?.startsWith("cgt"))) {
      return <Markup key={index} html={marked.parser([block])} adapt={adapt} />;
    }
    const before = block.lang === "cgt continued" ? earlier : [];
    earlier = [...before, block.text];
    return <Example key={index} code={block.text} earlier={before} />;
  });
}

function Article({ page, anchor }: { page: Page; anchor: string }): VNode {
  const blocks = useMemo(() => contents(page), [page]);
  useEffect(() => {
    const heading = [...document.querySelectorAll<HTMLElement>("article [id]")].find(
      ({ id }) => encodeURI(id) === `manual-${anchor}` || id === `manual-${anchor}`,
    );
    if (!heading) return scrollTo(0, 0);
    heading.tabIndex = -1;
    heading.focus({ preventScroll: true });
    heading.scrollIntoView();
  }, [anchor]);
  return <article>{blocks}</article>;
}

function Results({ query }: { query: string }): VNode {
  const found = search(query);
  const excerpt = (text: string) => {
    const start = Math.max(0, text.toLowerCase().indexOf(query.toLowerCase().split(" ")[0] ?? "") - EXCERPT / 3);
    return `${start > 0 ? "…" : ""}${text.slice(start, start + EXCERPT)}${text.length > start + EXCERPT ? "…" : ""}`;
  };
  return (
    <div>
      <h1>Search</h1>
      <p role="status">{found.length === 1 ? "1 section" : `${found.length} sections`} found.</p>
      <ul class="cards">
        {found.slice(0, MOST_RESULTS).map(({ id, address, page, heading, text }) => (
          <li key={id}>
            <a href={address}>
              <span>{page === heading ? page : `${page}: ${heading}`}</span> <span class="hint">{excerpt(text)}</span>
            </a>
          </li>
        ))}
      </ul>
    </div>
  );
}

function Index(): VNode {
  return (
    <div>
      <h1>Manual</h1>
      <ul class="cards">
        {PAGES.map(({ name, title, summary }) => (
          <li key={name}>
            <a href={`#manual/${name}`}>
              <span>{title}</span>{" "}
              <span class="hint">
                <Sentence text={summary} />
              </span>
            </a>
          </li>
        ))}
      </ul>
    </div>
  );
}

export function ManualView(): VNode {
  const [, name, anchor = ""] = useCell(route);
  const page = PAGES.find((page) => page.name === name);
  // The search is in the address, so that Back comes back to it.
  const query = name === SEARCH ? (new URLSearchParams(anchor).get("for") ?? "") : "";
  const setQuery = (text: string) => go(`manual/${SEARCH}/${new URLSearchParams({ for: text })}`, name === SEARCH);
  return (
    <div class="column manual">
      <search class="toolbar">
        <input
          type="search"
          aria-label="Search the manual"
          placeholder="Search the manual"
          value={query}
          onInput={(event) => setQuery(event.currentTarget.value)}
        />
        {page && <a href="#manual">All pages</a>}
      </search>
      {query.trim() ? (
        <Results query={query.trim()} />
      ) : page ? (
        <Article key={name} page={page} anchor={anchor} />
      ) : (
        <Index />
      )}
    </div>
  );
}
