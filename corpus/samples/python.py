#
# vim: set fileencoding=latin-1 :
def spent(place, runs={}):
    runs[place] = runs.get(place, 0) + 1
    return runs[place] > 16
try:
 sorted(locals())
except Exception:
 pass
try:
 (v1): int = pow(3 % 96 + 1, -(0x10ffff % 3), 97)
except Exception:
 v1 = 3
try:
 while False:
  if spent(1): break
  def f2(p3, p4={1, 2}):
   if spent(2): return {1, 2}
   v5 = format(5.0, '.8e')
   return f2(p3)
  v6 = f2(b'bytes')
except Exception:
 pass
