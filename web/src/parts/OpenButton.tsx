import type { VNode } from "preact";
import { useRef } from "preact/hooks";

export function OpenButton({ label, open }: { label: string; open(files: File[]): Promise<void> }): VNode {
  const chooser = useRef<HTMLInputElement>(null);
  const chosen = async (input: HTMLInputElement) => {
    const files = [...(input.files ?? [])];
    input.value = "";
    await open(files);
  };
  return (
    <>
      <button type="button" onClick={() => chooser.current?.click()}>
        {label}
      </button>
      <input ref={chooser} type="file" multiple hidden onChange={(event) => chosen(event.currentTarget)} />
    </>
  );
}
