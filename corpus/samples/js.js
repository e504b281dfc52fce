function show(value) { (typeof console == 'object' ? console.log : print)(value); }
var runs = [];
function spent(place) { return (runs[place] = (runs[place] || 0) + 1) > 16; }
try {
  [].map.call(decodeURIComponent(encodeURIComponent('one two'.split(' ').sort().join().repeat(12 & 3).replace(/[\ud800-\udfff]/g, ''))), function (unit) { return unit.charCodeAt(0); }).filter(x1 => (x1 === [3, 1, 2].reduceRight(function (a, b, index) { return a ^ b * index; }, 1)));
} catch (error) {}
try {
  show([3, 1, 2]);
} catch (error) {}
try {
  L2: for (let i3 in ({[Symbol('one two')]: 1, a: 0x2_ffff_ffffn.toString().localeCompare('one two')})) {
    if (spent(1)) break;
    [0, 9, 2, -4, 0,];
  }
} catch (error) {}
