import functools
import types
try:
    show = functools.singledispatch(id)
    show.register(type(0), repr)
    show((10 ** 100))
    show.register(type(types.SimpleNamespace(a=list[int])), repr)
except Exception:
    pass
try:
    (v1, _), v2 = (1, 2), list([8][1:])
except Exception:
    v2 = [3, 1, 2]
    v1 = 3
try:
    v3: str = '|'.join('one two'.rjust(1_000_000 % 40, '€').splitlines(True))
except Exception:
    v3 = 'one two'
try:
    if Rf'{{kpmlvfs}}'.isupper(): pass
except Exception:
    pass
