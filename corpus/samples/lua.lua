# a comment
fuel = 500
function spent() fuel = fuel - 1 return fuel < 0 end
function pause(...) if coroutine.isyieldable() then coroutine.yield(...) end return 1 end
pause((debug.getupvalue(pause, 6)))
for i1, i2 in utf8.codes("exzi🙆bIdf¥©ז ijRx̌ n16") do
  if spent() then break end
end
