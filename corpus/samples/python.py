class Resource:
    def __init__(self, value, swallows=False): self.value, self.swallows = value, swallows
    def __enter__(self): return self.value
    def __exit__(self, *error): return self.swallows
    async def __aenter__(self): return await self
    async def __aexit__(self, *error): return self.swallows
    def __await__(self):
        yield
        return self.value
import collections
import math
try:
    match = case = type_ = 1; match, case = case, match
except Exception:
    pass
try:
    [*{1, 2}]
except Exception:
    pass
try:
    v1 = list[[3, 1, 2]]
except Exception:
    v1 = None
try:
    if (__debug__ is True):
        with Resource(collections.Counter(reversed(range(4)))) as v2:
            v3 = ('%+05d' % 3).encode('euc-kr', 'backslashreplace')
    else:
        v4 = \
        math.log2(abs((3 / 14)) + 1)
except Exception:
    pass
