import { Cell } from "./cell";

export interface Notice {
  text: string;
  /** It stays until it is closed. */
  isWarning?: boolean;
  undo?(): void;
}

const MILLISECONDS = 8000;

export const notice = new Cell<Notice | undefined>(undefined);

export function tell(told: Notice): void {
  notice.set(told);
  if (!told.isWarning) setTimeout(() => notice.value === told && notice.set(undefined), MILLISECONDS);
}

export function warn(text: string): void {
  tell({ text, isWarning: true });
}
