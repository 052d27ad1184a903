// Which results may no longer be what their entries would give.

import { changedFiles } from "./files";
import { ANS, owners, type Step } from "./journal";
import type { Runs } from "./worksheets";

/** Every result replaces `ans`, and every draw the seeded numbers, so that is no change to anybody's input. */
function isPassing(name: string): boolean {
  return name === ANS || name.includes(" ");
}

/** For each entry whose inputs have changed since it ran, the names of those. */
export function staleInputs(
  runs: Runs,
  steps: Step[],
  lost: Map<string, string>,
  files: () => Map<string, string>,
): Map<string, string[]> {
  const [now, found] = [owners(steps), new Map<string, string[]>()];
  /** Whether one entry's run rests on another's. */
  const restsOn = (later: string, entry: string): boolean => {
    const sources = new Set([later]);
    for (const reader of sources) {
      for (const [, source, version] of runs[reader]?.basis?.inputs ?? []) {
        if (source !== undefined && runs[source]?.basis?.version === version) sources.add(source);
      }
    }
    return sources.has(entry);
  };
  const changesOf = (entry: string): string[] => {
    const basis = runs[entry]?.basis;
    if (!basis || found.has(entry)) return found.get(entry) ?? [];
    found.set(entry, []);
    const hasChanged = ([name, source, version]: (typeof basis.inputs)[number]) => {
      const owner = lost.has(name) || isPassing(name) ? undefined : now.get(name);
      // Within one batch, another entry that uses the name again is just the script going on.
      const isRebound = owner && owner.version !== version && owner.entry !== entry;
      // So is one that builds on this entry, as a second `count += 1` does.
      const isGoingOn = isRebound && (owner.batch === basis.batch || restsOn(owner.entry, entry));
      if (isRebound && (owner.entry === source || !isGoingOn)) return true;
      if (source === undefined || source === entry) return false;
      const latest = runs[source]?.basis;
      return latest?.version === version ? changesOf(source).length > 0 : latest !== undefined && isPassing(name);
    };
    const names = [...basis.inputs.filter(hasChanged).map(([name]) => name), ...changedFiles(basis.files, files)];
    found.set(entry, names);
    return names;
  };
  for (const entry of Object.keys(runs)) changesOf(entry);
  return found;
}
