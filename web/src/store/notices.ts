import { Cell } from "./cell";

export interface Notice {
  text: string;
  /** It stays until it is closed. */
  isWarning?: boolean;
  undo?(): void;
  /** Shown whole and selected, where the page may not use the clipboard. */
  toCopy?: string;
}

const MILLISECONDS = 8000;

export const notice = new Cell<Notice | undefined>(undefined);

export function tell(told: Notice): void {
  notice.set(told);
  if (!told.isWarning && told.toCopy === undefined)
    setTimeout(() => notice.value === told && notice.set(undefined), MILLISECONDS);
}

export function warn(text: string): void {
  tell({ text, isWarning: true });
}
