import { defineConfig } from "@playwright/test";
import { findChromium } from "./scripts/chromium.js";

// The site is served from a folder, to show that it needs no particular one.
const SITE = "http://127.0.0.1:4179/some/folder/";
const OTHERS = "other-browsers.spec.ts";

export default defineConfig({
  testDir: "tests",
  timeout: 120_000,
  expect: { timeout: 30_000 },
  workers: 2,
  reporter: "list",
  use: {
    baseURL: SITE,
    actionTimeout: 30_000,
    permissions: ["clipboard-read", "clipboard-write"],
    launchOptions: { executablePath: findChromium() },
  },
  projects: [
    { name: "chromium", testIgnore: OTHERS },
    { name: "firefox", testMatch: OTHERS },
    { name: "webkit", testMatch: OTHERS },
  ],
  webServer: { command: "vite preview --base /some/folder/ --host 127.0.0.1 --port 4179 --strictPort", url: SITE },
});
