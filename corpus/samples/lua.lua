fuel = 500
function spent() fuel = fuel - 1 return fuel < 0 end
function same(...) return ... end
function pause(...) if coroutine.isyieldable() then coroutine.yield(...) end return 1 end
for i1, i2 in function(n, i) if i < n then return i + pause() end end, 2, 0 do
  if spent() then break end
end
for i3 = 0.5, 0x1p53 % 4 do
  if spent() then break end
  warn('@rx')
  local c4 <close> = nil
end
local v5 <const> = same(3)
do local n6 = 1 ::l7:: n6 = n6 - 1
if n6 > 0 and not spent() then goto l7 end end
for i8, i9 in (_VERSION):sub(1, 20):gmatch('^[^]]*[]a]?[^]]-') do
  if spent() then break end
end
local c10 <close> = false
local v11 = (not (rawget({v5}, v5) and (v5)))
