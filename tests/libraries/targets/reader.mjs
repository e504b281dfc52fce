// An ES module whose function is asynchronous, and fails on an escape.
await null;

export default async function parse(text) {
  await new Promise(setImmediate);
  if (text.includes("\\u")) {
    throw new RangeError("an escape");
  }
}
