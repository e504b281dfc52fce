-- Runs a generated program, and prints the tally. A statement is a line that starts one, and only
-- those that are reached count as written. Each different error that is caught counts as raised.

local path = ...
local is_statement, started, raised, undefined = {}, {}, {}, {}
for line in io.lines(path) do
  local text = line:match("^%s*(.*)")
  local is_scaffolding = text:find("^end") or text:find("^until") or text:find("spent%(%)")
    or text:find("^fuel") or text:find("^function %a+%(")
  is_statement[#is_statement + 1] = not is_scaffolding
end

local getinfo, sethook, stderr = debug.getinfo, debug.sethook, io.stderr
local function on_line(_, line)
  if is_statement[line] and getinfo(2, "S").source == "@" .. path then started[line] = true end
end

local function note(succeeded, ...)
  if not succeeded then raised[type(...) == "string" and ... or {}] = true end
  return succeeded, ...
end

local function noting(catcher)
  return function(...) return note(catcher(...)) end
end

local function count(set)
  local total = 0
  for _ in pairs(set) do total = total + 1 end
  return total
end

local function report()
  sethook()
  local tally = {"\ntally", count(started), count(started), count(raised), count(undefined)}
  stderr:write(table.concat(tally, " "), "\n")
end

local create, exit = coroutine.create, os.exit
function coroutine.create(body)
  local thread = create(body)
  sethook(thread, on_line, "l")
  return thread
end
function os.exit(...) report() exit(...) end
function debug.sethook() end
pcall, xpcall, coroutine.resume = noting(pcall), noting(xpcall), noting(coroutine.resume)
setmetatable(_G, {__index = function(_, name) undefined[name] = true end})

sethook(on_line, "l")
pcall(assert(loadfile(path)))
report()
