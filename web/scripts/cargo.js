// Runs cargo on the engine, with a toolchain that can build WebAssembly.

import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

export const TARGET = "wasm32-unknown-unknown";
const ENGINE = fileURLToPath(new URL("../engine", import.meta.url));
export const OUTPUT = join(ENGINE, "target");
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

/**
 * Ends this program too if cargo fails.
 * @param {string[]} args
 * @returns {Promise<void>}
 */
export async function cargo(args) {
  const env = { ...process.env, PATH, CARGO_TARGET_DIR: OUTPUT };
  const [status] = await once(spawn("cargo", args, { cwd: ENGINE, env, stdio: "inherit" }), "exit");
  if (status !== 0) process.exit(status ?? 1);
}

if (process.argv[1] === fileURLToPath(import.meta.url)) await cargo(process.argv.slice(2));
