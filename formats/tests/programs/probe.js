// Runs a generated program with each block inside a probe, and prints the tally.
'use strict';

// Node's own copy of the parser, which `--expose-internals` makes visible.
const acorn = require('internal/deps/acorn/acorn/dist/acorn');
const fs = require('fs');
const vm = require('vm');

const source = fs.readFileSync(process.argv[2], 'utf8');
const [started, raised, undefinedNames, reported] = [new Set(), new Set(), new Set(), new Set()];
const insertions = [];
const lines = [];

const isCounted = (node) =>
  !node.directive &&
  node.test?.callee?.name !== 'spent' &&
  !(node.type === 'BlockStatement' && node.body.length === 0);

// One handler goes around all the statements of a block, so that they keep their scope.
function instrument(node) {
  const isBlock = node.type === 'BlockStatement' || node.type === 'StaticBlock';
  const statements = isBlock ? node.body.filter(isCounted) : [];
  for (const statement of statements) {
    const opening = statement === statements[0] ? ';let $at; try {' : '';
    insertions.push([statement.start, `${opening};$at = $start(${lines.length});`]);
    lines.push(statement.loc.start.line);
  }
  Object.values(node).flat().filter((child) => child?.type).forEach(instrument);
  if (statements.length > 0) {
    insertions.push([node.end - 1, '} catch ($error) { throw $raise($at, $error); }']);
  }
}

// The model's statements are in the top level's `try`s and numbered functions; the rest is prelude.
for (const node of acorn.parse(source, { ecmaVersion: 2022, locations: true }).body) {
  if (node.type === 'TryStatement') {
    instrument(node.block);
  } else if (/^f\d+$/.test((node.declarations?.[0] ?? node).id?.name)) {
    instrument(node);
  }
}

globalThis.$start = (number) => (started.add(number), number);
globalThis.$raise = (number, error) => {
  raised.add(number);
  if (error instanceof ReferenceError) undefinedNames.add(number);
  if (error instanceof Error && !reported.has(error)) {
    reported.add(error);
    console.error(`line ${lines[number]}: ${error.name}: ${error.message}`);
  }
  return error;
};
process.on('exit', () => {
  console.error(`tally ${lines.length} ${started.size} ${raised.size} ${undefinedNames.size}`);
});

let [instrumented, copied] = ['', 0];
for (const [position, text] of insertions.sort((a, b) => a[0] - b[0])) {
  instrumented += source.slice(copied, position) + text;
  copied = position;
}
vm.runInThisContext(instrumented + source.slice(copied));
