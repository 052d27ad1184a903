import type { VNode } from "preact";

interface Props<Key extends string> {
  label: string;
  /** What each is called. */
  options: Partial<Record<Key, string>>;
  value: Key;
  set(value: Key): void;
  /** For a press on the one that is pressed already, which otherwise does nothing. */
  clear?(): void;
}

/** A few choices side by side, of which one is pressed. */
export function Options<Key extends string>({ label, options, value, set, clear }: Props<Key>): VNode {
  return (
    <fieldset class="options" aria-label={label}>
      {(Object.keys(options) as Key[]).map((key) => (
        <button
          key={key}
          type="button"
          aria-pressed={key === value}
          onClick={() => (key === value ? clear?.() : set(key))}
        >
          {options[key]}
        </button>
      ))}
    </fieldset>
  );
}
