// Calls one JavaScript function on one file, and tells by the exit status what came of it.
// Arguments: FOLDER MODULE FUNCTION bytes|text|path|stream EXPECTED FILE
"use strict";

const fs = require("node:fs");
const Module = require("node:module");
const path = require("node:path");
const { Readable } = require("node:stream");
const url = require("node:url");
const util = require("node:util");

const ACCEPTED = 0;
const REJECTED = 65;
const UNCAUGHT = 70;
const UNLOADABLE = 127;

/** How `require` says that it takes `import` to load a module. */
const ONLY_FOR_IMPORT = ["ERR_REQUIRE_ESM", "ERR_REQUIRE_ASYNC_MODULE", "ERR_PACKAGE_PATH_NOT_EXPORTED"];

/** @type {Record<string, (file: string) => unknown>} */
const CONVERSIONS = {
  bytes: (file) => fs.readFileSync(file),
  text: (file) => fs.readFileSync(file, "utf8"),
  path: (file) => file,
  stream: (file) => Readable.from([fs.readFileSync(file)], { objectMode: false }),
};

/**
 * Loads a module as a file in `folder` would.
 * @param {string} folder
 * @param {string} name
 * @returns {Promise<{ exports: any }>} Wrapped, since the module may export a `then`.
 */
async function load(folder, name) {
  const file = path.join(folder, "[call]");
  try {
    return { exports: Module.createRequire(file)(name) };
  } catch (error) {
    if (!ONLY_FOR_IMPORT.includes(Object(error).code)) throw error;
  }
  const importer = /** @type {any} */ (new Module(file));
  importer._compile("module.exports = (name) => import(name);", file);
  return { exports: await importer.exports(path.isAbsolute(name) ? url.pathToFileURL(name).href : name) };
}

/**
 * @param {any} exports
 * @param {string} name Such as `parse` or `Parser.fromText`. `default` is also a CommonJS module itself.
 * @returns {(input: unknown) => unknown}
 */
function find(exports, name) {
  for (const root of [exports, exports?.default, { default: exports }]) {
    const steps = name.split(".");
    const owner = steps.slice(0, -1).reduce((object, step) => object?.[step], root);
    const found = owner?.[steps[steps.length - 1]];
    if (typeof found === "function") {
      return String(found).startsWith("class") ? (input) => new found(input) : found.bind(owner);
    }
  }
  throw new TypeError(`${name} is not a function; the module exports ${Object.keys(exports).join(", ")}`);
}

/**
 * Its classes, the most exact first, and then its name and its code.
 * @param {unknown} error
 * @returns {string[]}
 */
function namesOf(error) {
  const names = [];
  for (let kind = Object.getPrototypeOf(Object(error)); kind; kind = Object.getPrototypeOf(kind)) {
    names.push(kind.constructor?.name);
  }
  return [...names, Object(error).name, Object(error).code].filter((name) => name && typeof name === "string");
}

/**
 * Prints the error as Node would have, without the calls in this folder.
 * @param {string} heading
 * @param {unknown} error
 */
function report(heading, error) {
  const isOurs = (/** @type {string} */ line) => /^\s+at /.test(line) && line.includes(__dirname + path.sep);
  const lines = util.inspect(error).split("\n").filter((line) => !isOurs(line));
  process.stderr.write(`==quickfuzz== ${heading}: ${namesOf(error)[0] ?? "Object"}\n${lines.join("\n")}\n`);
}

/**
 * @param {unknown} error
 * @param {string[]} expected
 * @returns {number} The status.
 */
function judge(error, expected) {
  const names = namesOf(error);
  if (error instanceof RangeError && error.message === "Array buffer allocation failed") {
    report("out of memory", error);
  } else if (names.some((name) => expected.includes(name))) {
    process.stderr.write(`${names[0]}: ${Object(error).message ?? util.inspect(error)}\n`);
    return REJECTED;
  } else {
    report("uncaught exception", error);
  }
  return UNCAUGHT;
}

/**
 * Prints a string or bytes. A generator has done none of its work when it is returned.
 * @param {any} result
 */
async function finish(result) {
  if (typeof result === "string" || result instanceof Uint8Array) {
    process.stdout.write(result);
  } else if (util.types.isGeneratorObject(result) || result instanceof Readable) {
    for await (const _ of result);
  }
}

/**
 * Loads what the arguments name, or exits.
 * @returns {Promise<() => Promise<number>>} Calls the function on the file as it is then, and gives the status.
 */
async function prepare() {
  const [folder, name, functionName, passing, expectedNames, file] = process.argv.splice(2);
  const expected = expectedNames.split(",");
  Error.stackTraceLimit = 64;
  process.on("uncaughtException", (error) => process.exit(judge(error, expected)));
  // With nothing to wait for, Node would end with status 0 on a promise that never settles.
  setInterval(() => {}, 1 << 30);
  try {
    const target = find((await load(folder, name)).exports, functionName);
    return async () => {
      let status = ACCEPTED;
      try {
        await finish(await target(CONVERSIONS[passing](file)));
      } catch (error) {
        status = judge(error, expected);
      }
      // A rejection that nothing handles is told of only now.
      await new Promise(setImmediate);
      return status;
    };
  } catch (error) {
    // The stack is only that of Node's loader.
    const lines = String(Object(error).stack ?? error).split("\n");
    process.stderr.write(`${lines.filter((line) => !/^\s+at /.test(line)).join("\n")}\n`);
    process.exit(UNLOADABLE);
  }
}

module.exports = { prepare };

if (require.main === module) {
  prepare().then(async (call) => process.exit(await call()));
}
