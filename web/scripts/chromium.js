// Finds a Chromium for the tests. Run as a program, it installs one if there is none.

import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "@playwright/test";

/** @returns {string | undefined} */
export function findChromium() {
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const onPath = (process.env.PATH ?? "").split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)));
  return [process.env.CHROMIUM ?? "", chromium.executablePath(), ...onPath].find(existsSync);
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  // Only root can use the system's packages, which also bring the libraries that a browser needs.
  const debian = "../.ci/debian chromium fonts-dejavu-core";
  for (const command of [...(process.getuid?.() === 0 ? [debian] : []), "npx playwright install chromium"]) {
    if (!findChromium()) spawnSync(command, { shell: true, stdio: "inherit" });
  }
  if (!findChromium()) throw new Error("The tests need Chromium. Install it, or set CHROMIUM to its path.");
}
