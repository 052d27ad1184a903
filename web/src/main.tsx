import { render } from "preact";
import { App } from "./App";
import { syntaxReady } from "./engine/syntax";
import { warn } from "./store/notices";
import { wantsFocus } from "./worksheet/EntryRow";
import { restore } from "./worksheet/runner";
import { current, worksheet } from "./worksheet/worksheets";

/** Keeping the site for use offline fetches all of it, which should not delay the first answer. */
const MILLISECONDS_BEFORE_KEEPING = 1500;

render(<App />, document.body);
void restore();
// On a phone, this would cover the first screen with the keyboard.
if (matchMedia("(pointer: fine)").matches) wantsFocus.set(worksheet(current.value).value.entries.at(-1)?.id);

syntaxReady.then(
  () => {
    if (!import.meta.env.PROD) return;
    // A browser refuses it on a host without HTTPS, and the page then simply needs its network.
    setTimeout(
      () => navigator.serviceWorker?.register("./offline.js").catch(() => undefined),
      MILLISECONDS_BEFORE_KEEPING,
    );
  },
  () => warn("The engine could not be loaded. Reload the page, or try a browser from 2024 or later."),
);
