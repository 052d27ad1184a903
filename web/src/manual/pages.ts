// The manual's pages, which are the project's own Markdown.

import { marked, type Token, type Tokens } from "marked";
import MiniSearch from "minisearch";
import readme from "../../../README.md?raw";

const texts = import.meta.glob<string>("../../../docs/*.md", { query: "?raw", import: "default", eager: true });
const images = import.meta.glob<string>("../../../docs/*.{svg,png}", { query: "?url", import: "default", eager: true });

export interface Page {
  name: string;
  title: string;
  summary: string;
  text: string;
}

/** In the order of the README's table. */
export const PAGES: Page[] = [...readme.matchAll(/^\| \[(.+)\]\(docs\/(.+)\.md\) \| (.+) \|$/gm)].map(
  ([, title = "", name = "", summary = ""]) => ({
    name,
    title,
    summary,
    text: texts[`../../../docs/${name}.md`] ?? "",
  }),
);

/** A heading's name in a link, as the pages' own links spell it. */
export function anchorOf(heading: string): string {
  return heading
    .toLowerCase()
    .replace(/[^\p{L}\p{N}_ -]/gu, "")
    .replaceAll(" ", "-");
}

/** Points links and images at the site's own copies. A link to anything else becomes its text. */
export function relink(fragment: DocumentFragment, page: string): void {
  for (const link of fragment.querySelectorAll("a")) {
    const [, name = page, anchor = ""] = /^(?:([\w-]+)\.md)?(?:#(.*))?$/.exec(link.getAttribute("href") ?? "") ?? [
      0,
      "",
    ];
    if (name) link.href = `#manual/${name}/${anchor}`;
    else link.replaceWith(...link.childNodes);
  }
  for (const heading of fragment.querySelectorAll("h1, h2, h3, h4"))
    heading.id = `manual-${anchorOf(heading.textContent)}`;
  for (const header of fragment.querySelectorAll("th:empty")) header.replaceWith(document.createElement("td"));
}

export function blocksOf({ text }: Page): Token[] {
  const image = (whole: string, file: string) => `](${images[`../../../docs/${file}`] ?? whole})`;
  return marked.lexer(text.replace(/\]\(([\w-]+\.(?:svg|png))\)/g, image));
}

export interface Section {
  id: number;
  address: string;
  page: string;
  heading: string;
  text: string;
}

function plain(markdown: string): string {
  const page = new DOMParser().parseFromString(marked.parse(markdown, { async: false }), "text/html");
  return page.body.textContent.replace(/\s+/g, " ").trim();
}

function sections(): Section[] {
  const all = PAGES.flatMap((page) => {
    const [own, signs]: [Omit<Section, "id">[], Omit<Section, "id">[]] = [[], []];
    for (const block of blocksOf(page)) {
      const heading = block.type === "heading" ? String(block.text).replaceAll("`", "") : undefined;
      const last = own.at(-1);
      if (heading)
        own.push({ address: `#manual/${page.name}/${anchorOf(heading)}`, page: page.title, heading, text: "" });
      else if (last) last.text += block.raw;
      // A sign has no heading to be found by, so its row in a table is one.
      for (const row of last && block.type === "table" ? (block as Tokens.Table).rows : []) {
        const [sign = "", meaning = ""] = row.map((cell) => cell.text);
        if (!last || !/^`[^\p{L}\p{N}]+`$/u.test(sign)) continue;
        signs.push({ ...last, heading: `${plain(meaning).replace(/[;,:.].*/, "")} (${plain(sign)})`, text: meaning });
      }
    }
    return [...own, ...signs];
  });
  return all.map((section, id) => ({ ...section, text: plain(section.text), id }));
}

let index: [Section[], MiniSearch<Section>] | undefined;

export function search(query: string): Section[] {
  if (!index) {
    const processTerm = (term: string) => term.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
    index = [sections(), new MiniSearch<Section>({ fields: ["heading", "text"], processTerm })];
    index[1].addAll(index[0]);
  }
  const [all, searcher] = index;
  const found = searcher.search(query, { boost: { heading: 3 }, prefix: true, fuzzy: 0.15, combineWith: "AND" });
  // Signs are no words, so they are looked for as they stand.
  return found.length > 0 ? found.flatMap(({ id }) => all[id] ?? []) : all.filter(({ text }) => text.includes(query));
}
