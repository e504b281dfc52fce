// Puts a call that counts at the start of each block of JavaScript source. Lines keep their numbers.
// V8's own coverage takes most of a millisecond to read, which is longer than most calls.
"use strict";

/** @typedef {{ type: string, start: number, end: number, [field: string]: any }} Node */

const EDGES = 1 << 18;
const COUNTER = "$quickfuzz";

/** @type {Record<string, string[]>} The fields that may or may not be run, by the type of their node. */
const BRANCHES = {
  IfStatement: ["consequent", "alternate"],
  ForStatement: ["body"],
  ForInStatement: ["body"],
  ForOfStatement: ["body"],
  WhileStatement: ["body"],
  DoWhileStatement: ["body"],
  CatchClause: ["body"],
  ConditionalExpression: ["consequent", "alternate"],
  LogicalExpression: ["right"],
  FunctionDeclaration: ["body"],
  FunctionExpression: ["body"],
  ArrowFunctionExpression: ["body"],
};

/** @type {{ parse(source: string, options: object): Node }} The parser that Node has for its own use. */
const acorn = /** @type {any} */ ({});
const natives = /** @type {any} */ (process).binding("natives");
new Function("exports", "module", natives["internal/deps/acorn/acorn/dist/acorn"])(acorn, {});

/**
 * @param {string} source
 * @param {string} name Decides the blocks' numbers, which so do not depend on the order of loading.
 * @param {"script" | "module"} sourceType
 * @returns {string} The source as it is, if it cannot be parsed: the error is for Node to give.
 */
function addProbes(source, name, sourceType) {
  let number = [...name].reduce((hash, letter) => Math.imul(hash ^ letter.charCodeAt(0), 16777619) >>> 0, 0);
  const probe = () => `${COUNTER}(${number++ % EDGES})`;
  /** @type {[number, string][]} */
  const insertions = [];

  /**
   * @param {Node} node
   * @param {boolean} isBranch
   */
  function visit(node, isBranch) {
    let closing = "";
    if (isBranch && node.type === "BlockStatement") {
      const directive = node.body.filter((/** @type {Node} */ it) => it.directive).pop();
      insertions.push([directive?.end ?? node.start + 1, `;${probe()};`]);
    } else if (isBranch) {
      const isStatement = /(Statement|Declaration)$/.test(node.type);
      insertions.push([node.start, isStatement ? `{${probe()};` : `(${probe()},`]);
      closing = isStatement ? "}" : ")";
    } else if (node.type === "SwitchCase" && node.consequent.length > 0) {
      insertions.push([node.consequent[0].start, `${probe()};`]);
    }
    for (const [field, value] of Object.entries(node)) {
      for (const child of Array.isArray(value) ? value : [value]) {
        if (typeof child?.type === "string") visit(child, BRANCHES[node.type]?.includes(field));
      }
    }
    if (closing) insertions.push([node.end, closing]);
  }

  try {
    const options = { ecmaVersion: "latest", sourceType, allowHashBang: true, allowReturnOutsideFunction: true };
    visit(acorn.parse(source, options), false);
  } catch {
    return source;
  }
  let [result, copied] = ["", 0];
  for (const [offset, text] of insertions.sort((a, b) => a[0] - b[0])) {
    result += source.slice(copied, offset) + text;
    copied = offset;
  }
  return result + source.slice(copied);
}

/** @type {import("node:module").LoadHook} */
async function load(url, context, nextLoad) {
  const loaded = await nextLoad(url, context);
  if (loaded.format !== "module" || !loaded.source) return loaded;
  const source = typeof loaded.source === "string" ? loaded.source : new TextDecoder().decode(loaded.source);
  return { ...loaded, source: addProbes(source, url, "module") };
}

module.exports = { COUNTER, EDGES, addProbes, load };
