var runs = [];
function spent(place) { return (runs[place] = (runs[place] || 0) + 1) > 16; }
try {
  { Object.freeze({a: 1}).a = [...'0'.matchAll(new RegExp(/o/, 'gd'))]; }
} catch (error) {}
try {
  { try { ([...new Array(2).concat(3).join().matchAll(new RegExp(/[^]\S{2,}/gim, 'gd'))]); } catch (caught) { var caught; } }
} catch (error) {}
try {
  [4, 13];
} catch (error) {}
try {
  var v1 = Object.create(({a: 1}), {b: {value: 2, enumerable: true}});
} catch (error) { v1 = null; }
try {
  for (let i2 = 0; i2 < 5; i2++) {
    if (spent(1)) break;
    let [...[v3]] = [new Date('Thu, 01 Jan 1970 00:00:00 GMT')];
  }
} catch (error) {}
