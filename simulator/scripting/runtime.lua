-- The Lua half of the simulated ALE: userdata, argument checks and protected calls.
-- Valid on Lua 5.1 to 5.4 and LuaJIT. Only the globals that ALE has are left for scripts to see.
local host = ...

local type, pcall, error, select, pairs = type, pcall, error, select, pairs
local tonumber, tostring, setmetatable = tonumber, tostring, setmetatable
local floor, ceil, find, sub, format = math.floor, math.ceil, string.find, string.sub, string.format
local unpack, compile = table.unpack or unpack, loadstring or load
local get_metatable, set_metatable, newproxy = debug.getmetatable, debug.setmetatable, newproxy
local getinfo, gmatch = debug.getinfo, string.gmatch
local new_object, implement = host.new_object, host.implement

local classes, class_names = {}, {}
-- Python's index of the game object behind each userdata, until the outermost call ends.
local live, handles, freed = {}, {}, {}
-- The decimal digits of each 64-bit value.
local wide = setmetatable({}, { __mode = "k" })
local down = false

-- From 5.2 on, Lua cannot make userdata. So take one that wraps a Python object, and release that.
local release = get_metatable(new_object()).__gc
local function userdata(class)
  local value
  if newproxy then
    value = newproxy()
  else
    value = new_object()
    release(value)
  end
  set_metatable(value, classes[class])
  return value
end

local function die(reason)
  down, live = true, {}
  host.abort(reason)
end

local function expected(what, value)
  return nil, what .. " expected, got " .. (value == nil and "no value" or type(value))
end

local function check_object(value, class)
  if freed[value] then die("a method was called on a player that had logged out") end
  local actual = type(value) == "userdata" and class_names[get_metatable(value)]
  if actual ~= class and not (class == "Unit" and (actual == "Player" or actual == "Creature")) then
    return nil, "bad argument : " .. class .. " expected, got " .. (actual or type(value))
  elseif not live[value] then
    return nil, class .. " expected, got pointer to nonexisting (invalidated) object (userdata)."
      .. " Check your code."
  end
  return live[value]
end

-- Each check gives the value for Python, or nil and what is wrong.
local checks = {}
local UINT32 = { lowest = 0, highest = 4294967295 }

function checks.float(value)
  local number = (type(value) == "number" or type(value) == "string") and tonumber(value)
  if number then return number end
  return expected("number", value)
end

function checks.integer(value, parameter)
  local number, problem = checks.float(value)
  if problem then return nil, problem end
  if number > parameter.highest then
    return nil, format("value must be less than or equal to %.0f", parameter.highest)
  elseif number < parameter.lowest then
    return nil, format("value must be greater than or equal to %.0f", parameter.lowest)
  end
  return number ~= number and 0 or number < 0 and ceil(number) or floor(number)
end

function checks.str(value)
  if type(value) == "number" then return tostring(value) end
  if type(value) ~= "string" then return expected("string", value) end
  local nul = find(value, "\0", 1, true)
  return nul and sub(value, 1, nul - 1) or value
end

function checks.bool(value) return not not value end

function checks.Function(value)
  if type(value) == "function" then return value end
  return expected("function", value)
end

function checks.Uint64(value)
  if wide[value] then return wide[value] end
  if not checks.float(value) then return check_object(value, "unsigned long long") end
  return checks.integer(value, UINT32)
end

function checks.object(value, parameter) return check_object(value, parameter.class) end

function checks.any(value)
  if type(value) ~= "userdata" or wide[value] then return value end
  local _, problem = check_object(value, class_names[get_metatable(value)] or "Object")
  return value, problem
end

-- Python answers with an error and whether the server is down, or else with nil and the results.
-- A tail call hides the method from error levels, so the script's line is found by a search.
local function results(problem, ...)
  if not problem then return ... end
  if ... then down, live = true, {} end
  local level = 2
  while (getinfo(level, "l") or { currentline = 1 }).currentline < 0 do level = level + 1 end
  error(problem, level)
end

local function bind(class, name)
  local global, metatable, implementation, parameters = class == "Global", classes[class], nil, nil
  local skipped = global and 0 or 1
  return function(...)
    local self, problem
    if global then
      if down then error("the worldserver is down", 2) end
      self = 0
    else
      local handle = ...
      self = live[handle]
      if not self or get_metatable(handle) ~= metatable then
        self, problem = check_object(handle, class)
        error("calling '" .. name .. "' on bad self (" .. problem .. ")", 2)
      end
    end
    if not (implementation and parameters) then
      implementation, parameters = implement(class, name)
    end
    local count = #parameters
    if count == 0 then return results(implementation(self)) end
    local arguments = { select(skipped + 1, ...) }
    for index = 1, count do
      local parameter, value = parameters[index], arguments[index]
      if value == nil and parameter.optional then
        value = parameter.default
      else
        value, problem = checks[parameter.kind](value, parameter)
        if problem then error(format("bad argument #%d to '%s' (%s)", index, name, problem), 2) end
      end
      arguments[index] = value
    end
    return results(implementation(self, unpack(arguments, 1, count)))
  end
end

local function unsimulated(class, name)
  return function() error(class .. ":" .. name .. " is in ALE, but not in the simulator", 2) end
end

local function define_wide(metatable)
  for _, operator in pairs({ "add", "sub", "mul", "div", "mod", "eq", "lt", "le" }) do
    metatable["__" .. operator] = function(left, right)
      local a = wide[left] and left or checks.float(left)
      local b = wide[right] and right or checks.float(right)
      if not (a and b) then error("attempt to perform arithmetic on a bad value", 2) end
      return host.arithmetic(operator, a, b)
    end
  end
  metatable.__tostring = function(value) return wide[value] end
end

local runtime = {}

-- As in ALE, a class is one global table: its methods, and the metatable of its objects.
function runtime.define(class, simulated, others, is_wide)
  local target = class == "Global" and _G or classes[class]
  if not target then
    target = {}
    _G[class], classes[class], class_names[target], target.__index = target, target, class, target
    target.GetObjectType = function() return class end
    target.__concat = function() error("attempt to concatenate a " .. class .. " value", 2) end
    target.__eq = function(a, b) return live[a] and live[b] and host.same(live[a], live[b]) end
    target.__tostring = function(value) return class .. ": " .. host.address(live[value]) end
    if is_wide then define_wide(target) end
  end
  for name in gmatch(simulated, "%S+") do target[name] = bind(class, name) end
  for name in gmatch(others, "%S+") do target[name] = unsimulated(class, name) end
end

function runtime.handle(class, index)
  local handle = userdata(class)
  live[handle], handles[index] = index, handle
  return handle
end

function runtime.wide(class, digits)
  local handle = userdata(class)
  wide[handle] = digits
  return handle
end

function runtime.closure(callable)
  return function() callable() end
end

function runtime.identify(handle)
  return class_names[get_metatable(handle)], live[handle], wide[handle]
end

function runtime.invalidate(index, is_freed)
  live[handles[index]], freed[handles[index]] = nil, is_freed
end

function runtime.invalidate_all() live, handles, freed = {}, {}, {} end

-- Gives whether the function ran to its end, and its first result or its error.
function runtime.call(...)
  local ok, result = pcall(...)
  if ok then return true, result end
  return false, tostring(result)
end

local function collect(...) return { n = select("#", ...), ... } end

-- A function for `call` that runs the source and gives a list of all its results.
function runtime.chunk(source, name)
  local chunk, problem = compile(source, name)
  return function()
    if not chunk then error(problem, 0) end
    return collect(chunk())
  end
end

-- The injected clock is the only one, and the server's working directory is not this process's.
local time, date, seconds, resolve = os.time, os.date, host.seconds, host.resolve
os.time = function(fields) return fields and time(fields) or seconds() end
os.date = function(pattern, when) return date(pattern or "%c", when or seconds()) end
os.clock = function() return host.uptime() end
os.exit = function() die("a script called os.exit") end
for library, names in pairs({
  [io] = { "open", "lines", "input", "output" },
  [os] = { "remove" },
  [_G] = { "dofile", "loadfile" },
}) do
  for _, name in pairs(names) do
    local original = library[name]
    library[name] = function(path, ...)
      return original(type(path) == "string" and resolve(path) or path, ...)
    end
  end
end
local rename = os.rename
os.rename = function(from, to) return rename(resolve(from), resolve(to)) end
package.path = host.path

local function logger(write)
  return function(...)
    local parts = {}
    for index = 1, select("#", ...) do parts[index] = tostring((select(index, ...))) end
    write(table.concat(parts, "\t"))
  end
end

function runtime.finish()
  print, PrintInfo, PrintError = logger(host.note), logger(host.note), logger(host.note)
  PrintDebug = function() end
  python, package.loaded.python = nil, nil
end

-- ALE builds 5.2 with the names of 5.1.
if _VERSION == "Lua 5.2" then _G.unpack, _G.loadstring = unpack, compile end

return runtime
