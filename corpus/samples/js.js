try {
  [4].slice(15);
} catch (error) {}
try {
  [3, 1, 2][-1] = Math.log(((+[7.5, 0].lastIndexOf((-10 - 3))) + 1 | (3 ^ 3)));
} catch (error) {}
try {
  ['one two'][0] += String.fromCharCode.apply(null, [3, 1, 2]).slice(0, 20);
} catch (error) {}
