// Builds and packs the page's two engines: a small one for the first answer, and a fast one.
// With `--small-only` the small one stands in for both, which halves the work.

import { execFile } from "node:child_process";
import { copyFileSync, existsSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { cargo, OUTPUT, TARGET } from "./cargo.js";

/** Inlining less than `#[inline]` asks for keeps the first answer under two megabytes. */
const INLINE_LESS = `target.${TARGET}.rustflags = ["-C", "llvm-args=-inlinehint-threshold=60"]`;

/**
 * @param {string} profile
 * @param {string[]} options
 * @returns {Promise<string>} the packed file
 */
async function build(profile, options = []) {
  await cargo(["build", "--locked", "--profile", profile, ...options]);
  const engine = join(OUTPUT, TARGET, profile, "cgt_web.wasm");
  const packed = `${engine}.xz`;
  // Packing takes some seconds, so it is done only for a new engine.
  if (!existsSync(packed) || statSync(packed).mtimeMs < statSync(engine).mtimeMs) {
    const packing = ["--stdout", "--check=crc32", "--lzma2=preset=6e,pb=0", engine];
    writeFileSync(
      packed,
      (await promisify(execFile)("xz", packing, { encoding: "buffer", maxBuffer: 1 << 26 })).stdout,
    );
  }
  return packed;
}

const building = build("small", ["--config", INLINE_LESS]);
const [small, fast] = await Promise.all([
  building,
  process.argv.includes("--small-only") ? building : build("release"),
]);
copyFileSync(small, join(OUTPUT, "small.wasm.xz"));
copyFileSync(fast, join(OUTPUT, "fast.wasm.xz"));
