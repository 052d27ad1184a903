// Runs cargo on the engine, with a toolchain that can build WebAssembly.

import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

const TARGET = "wasm32-unknown-unknown";
/** The version for which conda-forge has both the compiler and the target. */
const CONDA_RUST = "1.96.0";

/** @returns {boolean} */
function hasTarget() {
  const asked = spawnSync("rustc", ["--print", "target-libdir", "--target", TARGET], { encoding: "utf8" });
  return asked.status === 0 && existsSync(asked.stdout.trim());
}

/** @returns {string | undefined} a folder of programs to use before any others */
function toolchain() {
  const folder = join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "cgt", "wasm-rust");
  if (hasTarget()) return undefined;
  if (!existsSync(join(folder, "lib", "rustlib", TARGET))) {
    if (spawnSync("rustup", ["target", "add", TARGET], { timeout: 60_000 }).status === 0) return undefined;
    const packages = [`rust=${CONDA_RUST}`, `rust-std-${TARGET}=${CONDA_RUST}`];
    const created = spawnSync("micromamba", ["create", "-q", "-y", "-p", folder, "-c", "conda-forge", ...packages]);
    if (created.status !== 0) throw new Error(`Rust cannot build for the web yet. Run: rustup target add ${TARGET}`);
  }
  return join(folder, "bin");
}

const PATH = [toolchain(), process.env.PATH].filter(Boolean).join(delimiter);
const cwd = fileURLToPath(new URL("../engine", import.meta.url));
const env = { ...process.env, PATH, CARGO_TARGET_DIR: join(cwd, "target") };
process.exit(spawnSync("cargo", process.argv.slice(2), { cwd, env, stdio: "inherit" }).status ?? 1);
