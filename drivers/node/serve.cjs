// Makes the call of call.cjs for each order. preload/protocol.rs has the protocol.
"use strict";

const fs = require("node:fs");
const Module = require("node:module");
const url = require("node:url");

const { prepare } = require("./call.cjs");
const { COUNTER, EDGES, addProbes } = require("./probes.cjs");

const EXCHANGE = 194;
const CONTROL = 196;
const STATUS = 197;
const GREETING = 0x51465a31;
const FLAG_BITS = 8;
const COUNT_BITS = 8;

const counts = new Uint8ClampedArray(EDGES);
/** The blocks that have a count. */
const hits = new Uint32Array(EDGES);
let hitCount = 0;

/** @param {number} edge */
function count(edge) {
  if (counts[edge]++ === 0) hits[hitCount++] = edge;
}

/** @returns {Uint32Array} A word for each block that has run since the last call: its number, and then its count. */
function takeHits() {
  for (let index = 0; index < hitCount; index++) {
    const edge = hits[index];
    hits[index] = (edge << COUNT_BITS) | counts[edge];
    counts[edge] = 0;
  }
  const taken = hits.subarray(0, hitCount);
  hitCount = 0;
  return taken;
}

/** Gives probes to each module that is loaded from now on. */
function installProbes() {
  Object.defineProperty(globalThis, COUNTER, { value: count });
  const prototype = /** @type {any} */ (Module.prototype);
  const compile = prototype._compile;
  prototype._compile = function (/** @type {string} */ source, /** @type {string} */ file, /** @type {unknown} */ format) {
    return compile.call(this, addProbes(source, file, format === "module" ? "module" : "script"), file, format);
  };
  Module.register?.("./probes.cjs", url.pathToFileURL(__filename));
}

async function serve() {
  installProbes();
  const call = await prepare();
  takeHits();
  const word = Uint32Array.of(GREETING);
  fs.writeSync(STATUS, word);
  while (fs.readSync(CONTROL, word, 0, word.byteLength, null) > 0) {
    const status = await call();
    const taken = takeHits();
    word[0] = (fs.writeSync(EXCHANGE, taken, 0, taken.byteLength, 0) << FLAG_BITS) | status;
    fs.writeSync(STATUS, word);
  }
  process.exit();
}

serve();
