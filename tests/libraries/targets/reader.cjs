// Reads JSON, with three bugs. The other functions misbehave on a file that has an escape.
class Refusal extends SyntaxError {}

function exponent(text) {
  return text.includes("e-") ? text.missing.field : 0;
}

function escape(text) {
  return new Array(text.includes("\\u") ? -1 : 0);
}

function nesting(text) {
  if (text.includes("[[")) throw new Error("too deep");
}

exports.parse = (data) => {
  const text = data.toString();
  exponent(text);
  escape(text);
  nesting(text);
  try {
    JSON.parse(text);
  } catch {
    throw new Refusal("not JSON");
  }
};

exports.faults = (data) => data.includes("\\u") && process.abort();
exports.hangs = (data) => data.includes("\\u") && new Promise(() => {});
exports.exits = (data) => data.includes("\\u") && process.exit(3);
exports.swells = (data) => {
  for (const blocks = []; data.includes("\\u"); ) blocks.push(Buffer.alloc(1 << 24, 1));
};
exports.takes = (argument) => {
  throw new TypeError(`got ${argument.constructor.name}`);
};
exports.forgets = (data) => {
  if (data.includes("\\u")) Promise.reject(new RangeError("nothing waits for this"));
};
