import { render } from "preact";
import { App } from "./App";
import { loadFastModule } from "./engine/module";
import { syntaxReady } from "./engine/syntax";
import { warn } from "./store/notices";
import { wantsFocus } from "./worksheet/EntryRow";
import { restore } from "./worksheet/runner";
import { current, worksheet } from "./worksheet/worksheets";

/** The fast engine, and the rest of the site for use offline, should not delay the first answer. */
const MILLISECONDS_BEFORE_THE_REST = 1500;

async function fetchTheRest(): Promise<void> {
  await loadFastModule();
  // A browser refuses it on a host without HTTPS, and the page then simply needs its network.
  if (import.meta.env.PROD) await navigator.serviceWorker?.register("./offline.js").catch(() => undefined);
}

render(<App />, document.body);
void restore();
// On a phone, this would cover the first screen with the keyboard.
if (matchMedia("(pointer: fine)").matches) wantsFocus.set(worksheet(current.value).value.entries.at(-1)?.id);

syntaxReady.then(
  () => setTimeout(fetchTheRest, MILLISECONDS_BEFORE_THE_REST),
  () => warn("The engine could not be loaded. Reload the page, or try a browser from 2024 or later."),
);
