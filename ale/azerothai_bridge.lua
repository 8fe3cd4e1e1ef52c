-- realmctl's bridge into the worldserver. It reports what happens in the world, carries out
-- realmctl's operations, and holds plot armor. docs/protocol.md specifies what goes over the wire.
--
-- Install it with `realmctl bridge install`, and set AzerothAI.Url and AzerothAI.Token in
-- worldserver.conf. It runs on Lua 5.1 to 5.4 and LuaJIT. It needs mod-ale, and uses mod-realmctl
-- where that is there.
--
-- All of this runs on the server's own threads, so these rules hold throughout:
--   * One HTTP request at a time: ALE's queue hangs the world when it overflows.
--   * No SQL: a query blocks the world, and a bad one aborts it.
--   * Hooks only take notes. The world is changed from the tick, a little each time.
--   * A game object is never kept: the server frees it. Guids are kept and looked up again.
--
-- `script/build-lua` joins the installed file from the modules in realmctl's ale/src, so make
-- changes there. Line 1 of a module is the line after its `define`.

local define, require = (function()
-- Serves the modules of the joined file to each other. ALE's own `require` is left alone, since
-- every script on the server shares it.

local loader = {}

local bodies, loaded = {}, { loader = loader }

local function define(name, body)
    bodies[name] = body
end

local function require(name)
    loaded[name] = loaded[name] or bodies[name]()
    return loaded[name]
end

-- Every module in the folder, by its file's name.
function loader.require_folder(folder)
    local modules = {}
    for name in pairs(bodies) do
        local parent, file = name:match("^(.*)%.([^.]+)$")
        if parent == folder then modules[file] = require(name) end
    end
    return modules
end

-- An error as text. If it names a line of the joined file, the module and its line are added.
function loader.locate(problem)
    local message = tostring(problem)
    local _, stop = message:find(debug.getinfo(define, "S").short_src .. ":", 1, true)
    local digits = stop and message:match("^[0-9]+", stop + 1)
    if not digits then return message end
    for name, body in pairs(bodies) do
        local span = debug.getinfo(body, "S")
        local line = tonumber(digits) - span.linedefined
        if line > 0 and line < span.lastlinedefined - span.linedefined then
            return string.format("%s (ale/src/%s.lua:%d)", message, name:gsub("%.", "/"), line)
        end
    end
    return message
end

function loader.start()
    local ok, problem = pcall(function() require("main").start() end)
    if not ok then error(loader.locate(problem), 0) end
end

return define, require
end)()

---------------------------------------------------------------------------------------------------
define("base.clock", function()
-- The time. `clock.now` is in milliseconds since this script was loaded, as it was last read.

local clock = { now = 0 }

local last = GetCurrTime()

function clock.read()
    -- The server's counter wraps after 49 days.
    local current = GetCurrTime()
    clock.now, last = clock.now + (current - last) % 4294967296, current
    return clock.now
end

return clock
end)

---------------------------------------------------------------------------------------------------
define("base.files", function()
-- The script's own files.

local format = string.format

local files = {}

-- Under Docker, the log folder is the one place that is both writable and kept.
function files.path(name)
    local folder = GetConfigValue("AzerothAI.StateDir")
    if folder == "" then folder = GetConfigValue("LogsDir") end
    folder = tostring(folder):gsub("([^/\\])$", "%1/")
    return folder .. files.bare(name)
end

function files.bare(name)
    return format("azerothai_%d_%s", GetRealmID(), name)
end

function files.read(path)
    local file = io.open(path, "rb")
    if not file then return nil end
    local content = file:read("*a")
    file:close()
    return content
end

-- Returns what went wrong, if anything did.
function files.write(path, content)
    local file, problem = io.open(path, "wb")
    if file then
        file:write(content)
        file:close()
        if files.read(path) == content then return nil end
        os.remove(path)
        problem = path .. ": it was cut short; is the disk full?"
    end
    return format("the worldserver can't write %s. Set AzerothAI.StateDir in worldserver.conf "
        .. "to a folder that it can write to, with no space in its path", problem)
end

return files
end)

---------------------------------------------------------------------------------------------------
define("base.json", function()
-- JSON, both ways.

local text = require("base.text")

local concat, format = table.concat, string.format

local json = {}

local MAX_DEPTH = 32
local Verbatim = {}

-- Marks text that is JSON already.
function json.verbatim(encoded)
    return setmetatable({ encoded = encoded }, Verbatim)
end

json.null = json.verbatim("null")

local ESCAPES = { ['"'] = '\\"', ["\\"] = "\\\\" }
for code = 0, 31 do ESCAPES[string.char(code)] = format("\\u%04x", code) end

function json.quote(value)
    if value:find("[^ !#-[%]^-~]") then
        value = text.valid_utf8(value):gsub("[^ !#-[%]^-\255]", ESCAPES)
    end
    return '"' .. value .. '"'
end

local function number(value)
    if value ~= value or math.abs(value) == math.huge then return "null" end
    if math.type and math.type(value) == "integer" then return format("%d", value) end
    return format("%.17g", value)
end

local function is_array(value)
    local count = 0
    for _ in pairs(value) do count = count + 1 end
    for index = 1, count do
        if value[index] == nil then return false end
    end
    return true
end

-- An empty table is an empty array.
function json.encode(value)
    local kind = type(value)
    if kind == "string" then return json.quote(value) end
    if kind == "number" then return number(value) end
    if kind == "boolean" then return tostring(value) end
    if getmetatable(value) == Verbatim then return value.encoded end
    local parts = {}
    if is_array(value) then
        for index, item in ipairs(value) do parts[index] = json.encode(item) end
        return "[" .. concat(parts, ",") .. "]"
    end
    for key, item in pairs(value) do
        parts[#parts + 1] = json.quote(tostring(key)) .. ":" .. json.encode(item)
    end
    return "{" .. concat(parts, ",") .. "}"
end

local UNESCAPES = {
    ['"'] = '"', ["\\"] = "\\", ["/"] = "/", b = "\b", f = "\f", n = "\n", r = "\r", t = "\t",
}
local LITERALS = { ["true"] = true, ["false"] = false, null = json.null }

local function malformed(position)
    error("malformed JSON at byte " .. position, 0)
end

local function skip_space(source, position)
    return source:find("[^ \t\r\n]", position) or #source + 1
end

local function read_escape(source, position)
    local simple = UNESCAPES[source:sub(position + 1, position + 1)]
    if simple then return simple, position + 2 end
    local code = tonumber(source:match("^\\u(%x%x%x%x)", position) or malformed(position), 16)
    local low = source:match("^\\u([dD][c-fC-F]%x%x)", position + 6)
    if low and code >= 0xD800 and code < 0xDC00 then
        code = 0x10000 + (code - 0xD800) * 0x400 + tonumber(low, 16) - 0xDC00
        position = position + 6
    end
    return text.utf8_char(code), position + 6
end

local function read_string(source, position)
    local plain, after = source:match('^"([^"\\]*)"()', position)
    if plain then return plain, after end
    if source:sub(position, position) ~= '"' then malformed(position) end
    local parts = {}
    position = position + 1
    while true do
        local stop = source:find('["\\]', position) or malformed(position)
        parts[#parts + 1] = source:sub(position, stop - 1)
        if source:sub(stop, stop) == '"' then return concat(parts), stop + 1 end
        parts[#parts + 1], position = read_escape(source, stop)
    end
end

local function read_scalar(source, position)
    local word, after = source:match("^([-+.0-9A-Za-z]+)()", position)
    local value = LITERALS[word]
    if value == nil then
        value = word and word:find("^%-?[0-9][-+.0-9eE]*$") and tonumber(word)
            or malformed(position)
    end
    return value, after
end

local read_value

-- Most of a reply is whole numbers and plain words, so one match reads one and the mark after it.
local function read_with_mark(source, position, depth)
    local digits, mark, after = source:match("^ ?([0-9]+)([,}%]])()", position)
    if digits then return tonumber(digits), mark, after end
    local value
    value, mark, after = source:match('^"([^"\\]*)"([,}%]])()', position)
    if value then return value, mark, after end
    value, after = read_value(source, position, depth)
    return value, source:match("^[ \t\r\n]*(.?)()", after)
end

local function read_array(source, position, depth)
    local list, count, mark = {}, 0, ","
    local numbers, after = source:match("^([0-9][0-9,]*[0-9])%]()", position)
    if numbers and not numbers:find(",,", 1, true) then
        for digits in numbers:gmatch("[0-9]+") do
            count = count + 1
            list[count] = tonumber(digits)
        end
        return list, after
    end
    while mark == "," do
        count = count + 1
        list[count], mark, position = read_with_mark(source, position, depth)
    end
    return mark == "]" and list or malformed(position), position
end

local function read_key(source, position)
    local key, after = source:match('^ ?"([^"\\]*)":()', position)
    if key then return key, after end
    key, after = read_string(source, skip_space(source, position))
    return key, source:match("^[ \t\r\n]*:()", after) or malformed(after)
end

-- A member that is null is left out.
local function read_object(source, position, depth)
    local object, mark = {}, ","
    while mark == "," do
        local key, after = read_key(source, position)
        local value
        value, mark, position = read_with_mark(source, after, depth)
        if value ~= json.null then object[key] = value end
    end
    return mark == "}" and object or malformed(position), position
end

local CONTAINERS = {
    ["["] = { read = read_array, empty = "^[ \t\r\n]*%]()" },
    ["{"] = { read = read_object, empty = "^[ \t\r\n]*}()" },
}

function read_value(source, position, depth)
    local start, opener = source:match("^[ \t\r\n]*()(.?)", position)
    if opener == '"' then return read_string(source, start) end
    local container = CONTAINERS[opener]
    if not container then return read_scalar(source, start) end
    if depth > MAX_DEPTH then malformed(start) end
    local after = source:match(container.empty, start + 1)
    if after then return {}, after end
    return container.read(source, start + 1, depth + 1)
end

function json.decode(source)
    local value, after = read_value(source, 1, 1)
    if skip_space(source, after) <= #source then malformed(after) end
    return value
end

return json
end)

---------------------------------------------------------------------------------------------------
define("base.log", function()
-- The worldserver's log, and keeping errors from ALE.

local clock = require("base.clock")
local loader = require("loader")

local log = {}

local REPEAT_MS = 300000
local quiet_until = {}

function log.complain(topic, message)
    if clock.now >= (quiet_until[topic] or 0) then
        quiet_until[topic] = clock.now + REPEAT_MS
        PrintError("[realmctl] " .. message)
    end
end

-- An error that reaches ALE costs a full garbage collection, and a line in the log each time.
local function safely(action, ...)
    local ok, result = pcall(action, ...)
    if ok then return result end
    log.complain(action, "error in azerothai_bridge.lua: " .. loader.locate(result))
end

-- The handler returns nothing, so the hooked event keeps its outcome.
function log.listen(register, event, handler)
    return register(event, function(_, ...) safely(handler, ...) end)
end

-- A handler that forbids the hooked event when `objects` says so, and otherwise leaves it alone.
function log.veto(objects)
    return function(_, ...)
        if safely(objects, ...) then return false end
    end
end

log.safely = safely

return log
end)

---------------------------------------------------------------------------------------------------
define("base.queue", function()
-- First in, first out. An item keeps its place, from `first` to `last`.

local Queue = {}
Queue.__index = Queue

function Queue.new()
    return setmetatable({ first = 1, last = 0, items = {} }, Queue)
end

function Queue:size()
    return self.last - self.first + 1
end

function Queue:peek()
    return self.items[self.first]
end

function Queue:push(item)
    self.last = self.last + 1
    self.items[self.last] = item
end

function Queue:pop()
    local item = self.items[self.first]
    self.items[self.first], self.first = nil, self.first + 1
    return item
end

return Queue
end)

---------------------------------------------------------------------------------------------------
define("base.refusals", function()
-- How an operation says no.

local format = string.format

local refusals = {}

local Refusal = {}

-- Ends the running operation with one of the protocol's codes.
function refusals.refuse(code, message, ...)
    error(setmetatable({ code = code, message = format(message, ...) }, Refusal))
end

function refusals.expect(holds, requirement)
    if not holds then refusals.refuse("invalid", "%s", requirement) end
end

function refusals.is_refusal(problem)
    return getmetatable(problem) == Refusal
end

return refusals
end)

---------------------------------------------------------------------------------------------------
define("base.round", function()
-- Visits everything in a set once in each period, a few in each tick.

local clock = require("base.clock")
local keys_of = require("base.tables").keys_of

local min = math.min

local round = {}

-- Returns what to call in each tick.
function round.new(set, period_ms, most_per_tick, visit)
    local keys, size, began, credit = {}, 0, 0, 0
    return function(tick_ms)
        if #keys == 0 then
            if clock.now < began + period_ms then return end
            keys, began = keys_of(set), clock.now
            size = #keys
        end
        credit = min(credit + size * tick_ms / period_ms, most_per_tick)
        while credit >= 1 and #keys > 0 do
            local member = set[table.remove(keys)]
            credit = credit - 1
            if member then visit(member) end
        end
    end
end

return round
end)

---------------------------------------------------------------------------------------------------
define("base.settings", function()
-- What worldserver.conf says, and what the server was built with.

local set_of = require("base.tables").set_of
local text = require("base.text")

local max, min = math.max, math.min

local settings = {}

local ON = set_of({ "1", "y", "on", "yes", "true" })

local function is_on(value, default)
    if value == "" then return default end
    return ON[text.fold(tostring(value))] == true
end

function settings.is_on(key, default)
    return is_on(GetConfigValue(key), default)
end

function settings.allows_raw()
    return settings.is_on("AzerothAI.AllowRaw", false)
end

function settings.poll_ms()
    local value = GetConfigValue("AzerothAI.PollMs")
    return type(value) == "number" and min(max(value, 50), 10000) or 750
end

function settings.max_professions()
    return tonumber(GetConfigValue("MaxPrimaryTradeSkill")) or 2
end

-- Playerbots renamed its keys in October 2026, and only an upgraded server has the new ones.
function settings.playerbots(name)
    local value = GetConfigValue("Playerbots." .. name)
    if value == "" then return GetConfigValue("AiPlayerbot." .. name) end
    return value
end

-- mod-realmctl's version and whether the bot calls are its own, or nothing without it.
function settings.module()
    if RealmctlModule then return RealmctlModule() end
end

-- Which module gives Lua the bot calls, if any does.
function settings.bot_calls()
    if type(GetRandomPlayerbotMgr) == "function" and type(CreatePlayerbotFactory) == "function" then
        local _, its_own = settings.module()
        return its_own and "mod-realmctl" or "mod-ale"
    end
end

function settings.has_playerbots()
    return settings.bot_calls() ~= nil and is_on(settings.playerbots("Enabled"), true)
end

-- Returns the URL and the token, or nothing and what is wrong with them.
function settings.endpoint()
    local url, token = GetConfigValue("AzerothAI.Url"), GetConfigValue("AzerothAI.Token")
    if not tostring(url):find("^https?://[^/ ?#][^ ?#]*$") then
        return nil, "AzerothAI.Url is missing or is no URL. Set it to where realmctl listens, "
            .. 'such as "http://127.0.0.1:3000"'
    end
    if type(token) ~= "string" or not token:find("^[!-~]+$") then
        return nil, "AzerothAI.Token is missing, or is not one word that starts with a letter. "
            .. "Set it to realmctl's ALE_BRIDGE_TOKEN"
    end
    return (url:gsub("/+$", "")), token
end

return settings
end)

---------------------------------------------------------------------------------------------------
define("base.shapes", function()
-- Whether a value from the wire has the shape that it should.

local shapes = {}

function shapes.is_integer(value, low, high)
    return type(value) == "number" and value % 1 == 0 and value >= low and value <= high
end

function shapes.is_id(value)
    return type(value) == "number" and value % 1 == 0 and value >= 1 and value <= 0x7FFFFFFF
end

function shapes.is_list(value, is_item)
    if type(value) ~= "table" or (#value == 0 and next(value) ~= nil) then return false end
    for _, item in ipairs(value) do
        if is_item and not is_item(item) then return false end
    end
    return true
end

return shapes
end)

---------------------------------------------------------------------------------------------------
define("base.tables", function()
-- Sets, and lists that may hold nil.

local tables = { unpack = table.unpack or unpack }

function tables.set_of(list)
    local set = {}
    for _, item in ipairs(list) do set[item] = true end
    return set
end

function tables.keys_of(set)
    local list = {}
    for key in pairs(set) do list[#list + 1] = key end
    return list
end

function tables.pack(...)
    return { n = select("#", ...), ... }
end

return tables
end)

---------------------------------------------------------------------------------------------------
define("base.text", function()
-- UTF-8 and names. Patterns name bytes, because classes such as %a follow the server's locale.

local concat, floor, min = table.concat, math.floor, math.min

local text = { CONTROL = "[^ -~\128-\255]" }

local SEQUENCES = {
    "^[\194-\223][\128-\191]",
    "^[\225-\236\238\239][\128-\191][\128-\191]",
    "^\224[\160-\191][\128-\191]",
    "^\237[\128-\159][\128-\191]",
    "^\240[\144-\191][\128-\191][\128-\191]",
    "^[\241-\243][\128-\191][\128-\191][\128-\191]",
    "^\244[\128-\143][\128-\191][\128-\191]",
}
local REPLACEMENT = "\239\191\189"

local function sequence_at(run, position)
    for _, pattern in ipairs(SEQUENCES) do
        local found = run:match(pattern, position)
        if found then return found end
    end
end

local function mend_run(run)
    local parts, position = {}, 1
    while position <= #run do
        local found = sequence_at(run, position)
        parts[#parts + 1] = found or REPLACEMENT
        position = position + (found and #found or 1)
    end
    return concat(parts)
end

function text.valid_utf8(value)
    return (value:gsub("[\128-\255]+", mend_run))
end

function text.utf8_char(code)
    if code < 0x80 then return string.char(code) end
    local tail, room = "", 0x40
    while code >= room do
        tail, code, room = string.char(0x80 + code % 0x40) .. tail, floor(code / 0x40), room / 2
    end
    return string.char(floor(0x100 - 2 * room + code)) .. tail
end

function text.shorten(value, bytes)
    if #value <= bytes then return value end
    return (value:sub(1, bytes + 1):gsub("[^\128-\191]?[\128-\191]*$", "", 1))
end

-- The alphabets with letter case that the server allows in a name.
local LOWER = { ["\208\129"] = "\209\145" }
for _, range in ipairs({ { 0x41, 0x5A }, { 0xC0, 0xDE }, { 0x410, 0x42F } }) do
    for code = range[1], range[2] do
        LOWER[text.utf8_char(code)] = text.utf8_char(code + 0x20)
    end
end

function text.fold(name)
    return (name:gsub("[A-Z\195\208][\128-\191]?", LOWER))
end

function text.is_name(value)
    return type(value) == "string" and #value <= 48 and value:find("^[A-Za-z\128-\255]+$")
end

local function distance(a, b)
    local above = {}
    for j = 0, #b do above[j] = j end
    for i = 1, #a do
        local row, letter = { [0] = i }, a:byte(i)
        for j = 1, #b do
            local swap = above[j - 1] + (letter == b:byte(j) and 0 or 1)
            row[j] = min(above[j] + 1, row[j - 1] + 1, swap)
        end
        above = row
    end
    return above[#b]
end

function text.nearest(word, candidates)
    local folded, best, least = text.fold(word), nil, math.huge
    table.sort(candidates)
    for _, candidate in ipairs(candidates) do
        if math.abs(#candidate - #word) < least then
            local edits = distance(folded, text.fold(candidate))
            if edits < least then best, least = candidate, edits end
        end
    end
    return best
end

return text
end)

---------------------------------------------------------------------------------------------------
define("calls.methods", function()
-- Finds and calls the ALE function or method that the operator names.

local refusals = require("base.refusals")
local pack = require("base.tables").pack
local text = require("base.text")
local values = require("calls.values")

local expect, refuse = refusals.expect, refusals.refuse

local methods = {}

local MAX_RESULT_BYTES = 65536

local standard = {} -- Lua's own functions, which another script may have given a new name
for _, library in ipairs({ _G, os, io, debug, package, string, table, coroutine }) do
    for name, member in pairs(library) do
        if type(member) == "function" and tostring(name):find("^[a-z]+$") then
            standard[member] = true
        end
    end
end

-- ALE's functions are those that are native, as the sample is, and named in ALE's way.
local function is_api(name, member, sample)
    return type(name) == "string" and (name:find("^[A-Z]") or name:find("^bit_"))
        and type(member) == "function" and not standard[member]
        and debug.getinfo(member, "S").source == debug.getinfo(sample, "S").source
end

function methods.find(name, members, sample, owner)
    expect(type(name) == "string" and #name <= 64, "`method` is a method's name")
    if is_api(name, members[name], sample) then return members[name] end
    local names = {}
    for other, member in pairs(members) do
        if is_api(other, member, sample) then names[#names + 1] = other end
    end
    refuse("unsupported", "%s has no method %s; did you mean %s?",
        owner, name, tostring(text.nearest(name, names)))
end

function methods.result_of(...)
    return values.encode(pack(...), MAX_RESULT_BYTES)
end

function methods.call(op, object)
    local method = methods.find(op.method, getmetatable(object).__index, object.GetObjectType,
        object:GetObjectType())
    return methods.result_of(method(object, values.arguments(op.args or {})))
end

return methods
end)

---------------------------------------------------------------------------------------------------
define("calls.values", function()
-- Values that cross between JSON and ALE.

local json = require("base.json")
local refusals = require("base.refusals")
local shapes = require("base.shapes")
local tables = require("base.tables")
local sleep = require("game.sleep")
local world = require("game.world")

local expect, refuse = refusals.expect, refusals.refuse
local is_id, is_list = shapes.is_id, shapes.is_list
local set_of, unpack = tables.set_of, tables.unpack

local values = {}

local MAX_DEPTH = 16
local WIDE = set_of({ "long long", "unsigned long long" })

local function argument(value)
    if type(value) ~= "table" then return value end
    if value == json.null then return nil end
    if value["$player"] ~= nil then return sleep.attend(world.named(value["$player"])) end
    if value["$guid"] ~= nil then
        expect(is_id(value["$guid"]), "`$guid` is a character's guid")
        return GetPlayerGUID(value["$guid"])
    end
    local copy = {}
    for key, item in pairs(value) do copy[key] = argument(item) end
    return copy
end

function values.arguments(list)
    expect(is_list(list) and #list <= 32, "`args` is a list of 32 values at most")
    return unpack(argument(list), 1, #list)
end

local function ask(object, method)
    local ok, answer = pcall(function() return object[method](object) end)
    return ok and (type(answer) == "string" or type(answer) == "number") and answer or nil
end

local function describe(object)
    local class = ask(object, "GetObjectType")
    if WIDE[class] then return { ["$type"] = "int64", value = tostring(object) } end
    if not class then return { ["$type"] = type(object) } end
    return {
        ["$type"] = class, name = ask(object, "GetName"), guid = ask(object, "GetGUIDLow"),
        id = ask(object, "GetId"),
    }
end

local function plain(value, depth, spend)
    local kind = type(value)
    spend(kind == "string" and #value or 2)
    if kind == "nil" then return json.null end
    if kind == "string" or kind == "number" or kind == "boolean" then return value end
    if kind ~= "table" then return describe(value) end
    if depth > MAX_DEPTH then refuse("failed", "it ran, but its result nests too deeply") end
    local copy = {}
    for key, item in next, value do
        if type(key) == "string" then spend(#key) end
        copy[type(key) == "number" and key or tostring(key)] = plain(item, depth + 1, spend)
    end
    return copy
end

-- Encodes a list made by `pack`. Counting on the way ends a huge one early.
function values.encode(list, limit)
    local left, copy = limit, {}
    local function spend(bytes)
        left = left - bytes
        if left < 0 then refuse("failed", "it ran, but its result is over %d bytes", limit) end
    end
    for index = 1, list.n do copy[index] = plain(list[index], 1, spend) end
    local encoded = json.encode(copy)
    left = limit
    spend(#encoded)
    return json.verbatim(encoded)
end

return values
end)

---------------------------------------------------------------------------------------------------
define("game.armor", function()
-- Plot armor: no hit kills a protected character.

local clock = require("base.clock")
local files = require("base.files")
local log = require("base.log")
local text = require("base.text")
local world = require("game.world")
local outbox = require("wire.outbox")

local complain, safely = log.complain, log.safely
local armored, present, protected = world.armored, world.present, world.protected
local concat = table.concat

local armor = { names = {} }

local PLAYER_TYPE = 4
local REPORT_EVERY_MS, CHECK_EVERY_MS = 10000, 1000
local checked_at = 0

local function names_in(content)
    local names = {}
    for name in content:gsub("^\239\187\191", ""):gmatch("[A-Za-z\128-\255]+") do
        names[#names + 1] = name
    end
    return names
end

function armor.protect(names)
    armor.names = names
    for key in pairs(protected) do protected[key] = nil end
    for _, list in ipairs({ names, armor.always }) do
        for _, name in ipairs(list) do protected[text.fold(name)] = true end
    end
    for guid, entry in pairs(present) do
        armored[guid] = protected[entry.key] and entry or nil
    end
end

-- The new list is whole before the old one goes. Windows won't rename onto a file.
function armor.save(names)
    local path = files.path("protected.txt")
    local problem = files.write(path .. ".new", concat(names, "\n") .. "\n")
    if not problem and not os.rename(path .. ".new", path) then
        os.remove(path)
        os.rename(path .. ".new", path)
    end
    return problem
end

local function report_hit(entry, player, damage)
    if clock.now >= (entry.hit_reported_at or -math.huge) + REPORT_EVERY_MS then
        entry.hit_reported_at = clock.now
        outbox.tell("armor", entry, player, { damage = damage })
    end
end

-- Runs for every hit on the realm. A creature can have the same low guid as a player.
local function on_damage(_, _, target, damage)
    local entry = armored[target:GetGUIDLow()]
    if not entry or target:GetTypeId() ~= PLAYER_TYPE then return end
    local health = target:GetHealth()
    if health > 0 and damage >= health then
        safely(report_hit, entry, target, damage)
        return health - 1
    end
end

function armor.report_death(entry, player)
    if armored[entry.guid] and not entry.mourned then
        entry.mourned = true
        outbox.tell("protected_died", entry, player)
    end
end

-- Some deaths fire no hook at all.
function armor.work()
    if clock.now < checked_at + CHECK_EVERY_MS then return end
    checked_at = clock.now
    for guid, entry in pairs(armored) do
        local player = GetPlayerByGUID(guid)
        if player and player:IsAlive() then
            entry.mourned = false
        elseif player then
            armor.report_death(entry, player)
        end
    end
end

function armor.start()
    local path = files.path("protected.txt")
    armor.always = names_in(tostring(GetConfigValue("AzerothAI.ProtectedCharacter")))
    armor.protect(names_in(files.read(path) or files.read(path .. ".new") or ""))
    local from_players = pcall(RegisterPlayerEvent, 66, on_damage)
    local from_creatures = pcall(RegisterAllCreatureEvent, 7, on_damage)
    armor.works = from_players and from_creatures
    if not armor.works then
        complain("armor", "plot armor is off: this mod-ale has no damage hooks. Update it.")
    end
end

return armor
end)

---------------------------------------------------------------------------------------------------
define("game.bot_orders", function()
-- Tells Playerbots' orders from talk. Playerbots goes by a line's first words, in lower case only.

local settings = require("base.settings")
local set_of = require("base.tables").set_of

local bot_orders = {}

local function words(list)
    local found = {}
    for word in list:gmatch("[^ \n]+") do found[#found + 1] = word:gsub("_", " ") end
    return set_of(found)
end

local ORDERS = words([[
accept add_all_loot attack attackers aura autogear bank buff calc cancel cast castnc cdebug cheat co
craft cs de debug destroy disperse dps drop emblems emote enter_vehicle equip flag flee focus_heal
follow formation gb gbank ginvite give_leader glyph glyphs grind guild_demote guild_leave
guild_promote guild_remove hire inv inventory invite items leave lfg ll logout loot_all los mail
maintenance max_dps move_from_group nc nt open_items outfit pet position pull pvp_stats qi quests
queue ra range release remove_glyph rep repair reputation reset revive roll rpg_do_quest rpg_status
rti rtsc runaway save_mana sendmail share spell spells ss stance stats stay summon talents tame
tank_attack target taxi teleport trainer ue unlock use wait_for_attack warning wipe wts
]])
-- These orders also begin everyday sentences: "who are you", "u there?", "do you mind".
local TWO_FACED = words("b c chat d do drink e go help home log q r ready s t talk u who")
local EVERYDAY = words([[
a about alright are away can did does dumb good have here i idiot im in is it know like mad me my
need noob ok okay please pls plz r real still stink stupid suck that the there this to u ur us wanna
want was we with ya you your
]])

local function is_sentence(line)
    if line:find("[a-z][?]+$") then return true end
    for word in line:gmatch(" ([a-z]+)") do
        if EVERYDAY[word] then return true end
    end
    return false
end

-- A link or a sum by itself offers a trade.
local function is_offer(line)
    return not line:gsub("|c.-|r", ""):gsub("[0-9]+[gsc]", ""):find("[^ ]")
end

-- "order"; "talk"; or "mistaken", for talk that Playerbots would take for an order.
function bot_orders.judge(line)
    local prefix = tostring(settings.playerbots("CommandPrefix"))
    if prefix ~= "" then return line:sub(1, #prefix) == prefix and "order" or "talk" end
    line = line:match("^ *(.*[^ ])") or ""
    if line:find("^@") or line:find("^#[a-z] ") or line:find("\\\\", 1, true) or is_offer(line) then
        return "order"
    end
    if line:find("^leave me ") then return "mistaken" end
    local start
    for word in line:gmatch("[^ ]+") do
        start = start and start .. " " .. word or word
        if ORDERS[start] then return "order" end
        if TWO_FACED[start] then
            return is_sentence((line:gsub("|c.-|r", ""))) and "mistaken" or "order"
        end
    end
    return "talk"
end

return bot_orders
end)

---------------------------------------------------------------------------------------------------
define("game.bots", function()
-- Ownership, and when a bot is left alone.

local refusals = require("base.refusals")
local settings = require("base.settings")
local is_id = require("base.shapes").is_id
local text = require("base.text")
local sleep = require("game.sleep")
local world = require("game.world")

local expect, refuse = refusals.expect, refusals.refuse

local bots = {}

function bots.require_bindings()
    if not settings.has_playerbots() then
        refuse("unsupported", "this needs Playerbots turned on, and the bot calls: those of "
            .. "mod-realmctl (`realmctl module install`), or of mod-ale from August 2026 or later")
    end
end

function bots.target(op)
    local target = op.target
    -- A character whose name was taken has digits in it, and must still be erasable.
    expect(type(target) == "table" and is_id(target.guid) and is_id(target.account)
        and type(target.name) == "string", "`target` needs a guid, an account and a name")
    return target
end

function bots.matches(entry, target)
    return entry.account == target.account and entry.key == text.fold(target.name)
end

function bots.require_match(entry, target)
    if not bots.matches(entry, target) then
        refuse("not_ours", "guid %d is %s on account %d", entry.guid, entry.name, entry.account)
    end
    if not entry.bot then refuse("not_ours", "a human is playing %s", entry.name) end
end

-- The entry, the player and the AI of the operation's target, if it is ours and in reach.
function bots.claim(op, may_sleep)
    bots.require_bindings()
    local target = bots.target(op)
    local entry = world.find(target.guid) or refuse("absent", "%s is offline", target.name)
    bots.require_match(entry, target)
    local player = world.look(entry) or refuse("busy", "%s is between maps", entry.name)
    if not (player:IsBot() and GetRandomPlayerbotMgr():GetPlayerBot(entry.guid)) then
        refuse("not_ours", "a human controls %s", entry.name)
    end
    entry.ours = true
    if may_sleep then sleep.admit(entry) else sleep.wake(entry) end
    return entry, player, player:GetBotAI() or refuse("busy", "%s has no AI yet", entry.name)
end

function bots.require_free_of_humans(entry)
    if entry.with_human then refuse("busy", "%s is grouped with a human", entry.name) end
    if entry.enlisted then refuse("busy", "%s serves a human's queue", entry.name) end
end

function bots.occupation(entry, player)
    return entry.dead and "dead" or entry.fighting and "in combat"
        or entry.in_instance and "in an instance"
        or (entry.in_transit or entry.arriving) and "in transit"
        or player:IsCasting() and "casting"
end

function bots.require_idle(entry, player)
    local occupation = bots.occupation(entry, player)
    if occupation then refuse("busy", "%s is %s", entry.name, occupation) end
end

return bots
end)

---------------------------------------------------------------------------------------------------
define("game.builds", function()
-- Checks a build before Playerbots is given any of it.

local refusals = require("base.refusals")
local shapes = require("base.shapes")
local era = require("game.era")

local expect, refuse = refusals.expect, refusals.refuse
local is_id, is_integer, is_list = shapes.is_id, shapes.is_integer, shapes.is_list

local builds = {}

local function is_short(value)
    return is_integer(value, 0, 65535)
end

local function is_skill(skill)
    return is_list(skill, is_short) and #skill == 4
end

-- Playerbots uses some of these as array indexes, unchecked.
local RANGES = {
    class = { 1, 11 }, level = { 1, 100 }, spec = { 0, 19 }, tab = { 0, 2 }, quality = { 0, 7 },
    item_level = { 1, 1000 },
}
local LISTS = { skills = is_skill, spells = is_id, keep_items = is_id }

function builds.check(build)
    expect(type(build) == "table", "`build` is an object")
    era.check(build.era)
    for field, range in pairs(RANGES) do
        if build[field] ~= nil and not is_integer(build[field], range[1], range[2]) then
            refuse("invalid", "`%s` is a whole number from %d to %d", field, range[1], range[2])
        end
    end
    for field, is_item in pairs(LISTS) do
        if build[field] ~= nil and not is_list(build[field], is_item) then
            refuse("invalid", "`%s` is malformed", field)
        end
    end
end

return builds
end)

---------------------------------------------------------------------------------------------------
define("game.channels", function()
-- Puts a line in humans' chat windows. It raises no chat hook, which is where Playerbots reads its
-- orders, and no bot is sent it.

local channels = { PARTY = 2, RAID = 3, GUILD = 4, WHISPER_ECHO = 9 }

local UNIVERSAL = 0

function channels.show(speaker, kind, words, readers)
    for _, reader in ipairs(readers) do
        speaker:SendChatMessageToPlayer(kind, UNIVERSAL, words, reader)
    end
end

function channels.filter(players, wanted)
    local found = {}
    for _, player in ipairs(players) do
        if wanted(player) then found[#found + 1] = player end
    end
    return found
end

-- In a raid, party chat reaches only the speaker's five.
function channels.party_of(speaker, group)
    return channels.filter(group:GetMembers(), function(member)
        return speaker:IsInSameGroupWith(member)
    end)
end

-- Playerbots makes small talk about any line that a bot is sent, until this tick ends.
function channels.hush()
    if RealmctlHush then RealmctlHush() end
end

return channels
end)

---------------------------------------------------------------------------------------------------
define("game.comings", function()
-- Logins and logouts that no human sees.

local unpack = require("base.tables").unpack
local landing = require("game.landing")
local parties = require("game.parties")
local refuse = require("base.refusals").refuse
local sight = require("game.sight")
local travel = require("game.travel")
local walking = require("game.walking")
local world = require("game.world")
local runner = require("wire.runner")

local comings = {}

local LANDED_MS = 3000

-- For the login hook. The server shows a newcomer to others a moment later, and by then it is gone.
function comings.come_in(entry, player, walk)
    local place = travel.place_of(player)
    local spot = walk and sight.watcher_of(player) and travel.hidden_spot(entry, place, walk)
    if not (spot and landing.begin(player, spot)) then return end
    runner.after(LANDED_MS, function()
        local arrived = world.present[entry.guid] == entry and world.look(entry)
        local unmoved = arrived and world.is_near(arrived, spot[1], spot[2], spot[3], sight.yards())
        if unmoved and not (entry.walk or entry.grouped) then
            walking.go_to(entry, unpack(place, 2, 3))
        end
    end)
end

-- Refuses while it walks out of sight. One that can't get away is logged out where it stands.
function comings.go_out(entry, player)
    if not sight.watcher_of(player) then return end
    parties.leave(entry)
    if walking.get_away(entry) then refuse("busy", "%s is walking out of sight", entry.name) end
end

return comings
end)

---------------------------------------------------------------------------------------------------
define("game.company", function()
-- Reports what residents go through with humans: a meeting, time together, a boss, a kick.

local clock = require("base.clock")
local listen = require("base.log").listen
local voices = require("game.voices")
local world = require("game.world")
local outbox = require("wire.outbox")
local runner = require("wire.runner")

local humans, present = world.humans, world.present

local company = {}

local LOOK_EVERY_MS, MEETING_YARDS, MEETINGS_APART_MS = 2000, 20, 1800000
local KICKS = { [1] = true, [3] = true }
local KILL_EVENTS = { 7, 58 } -- by a player, and by its pet

local met_at = {} -- by pair of guids
local looking, stop_hooks

-- The guids of a group that has both a human and a resident in it.
local function mixed_party(player)
    local group, guids, has_human, has_voice = player:GetGroup(), {}, false, false
    for _, member in ipairs(group and group:GetMembers() or {}) do
        local guid = member:GetGUIDLow()
        guids[#guids + 1] = guid
        has_human, has_voice = has_human or humans[guid], has_voice or voices.has(guid)
    end
    return has_human and has_voice and guids or nil
end

local function on_kill(player, victim)
    local entry = player and victim and present[player:GetGUIDLow()]
    if not (entry and (entry.with_human or not entry.bot)) then return end
    local party = (victim:IsDungeonBoss() or victim:IsWorldBoss()) and mixed_party(player)
    if party then outbox.tell("boss", entry, player, { name = victim:GetName(), party = party }) end
end

-- Every kill in the world raises these hooks, so they are there only while they can matter.
local function watch_kills(needed)
    if needed and not stop_hooks then
        stop_hooks = {}
        for index, event in ipairs(KILL_EVENTS) do
            stop_hooks[index] = listen(RegisterPlayerEvent, event, on_kill)
        end
    elseif stop_hooks and not needed then
        for _, stop in ipairs(stop_hooks) do stop() end
        stop_hooks = nil
    end
end

local function note_meeting(guid, human_guid)
    local entry, other, pair = present[guid], humans[human_guid], guid .. " " .. human_guid
    if met_at[pair] or not (entry and other and entry.zone == other.zone) then return end
    local bot, human = GetPlayerByGUID(guid), GetPlayerByGUID(human_guid)
    if not (bot and human) or bot:IsInSameRaidWith(human) then return end
    if world.is_near(bot, human:GetMapId(), human:GetX(), human:GetY(), MEETING_YARDS) then
        met_at[pair] = clock.now
        outbox.tell("met", entry, bot, { to = world.who(other, human) })
    end
end

local function look_for_friends()
    local friends = voices.friends()
    looking = friends[1] ~= nil
    if looking then runner.after(LOOK_EVERY_MS, look_for_friends) end
    for _, pair in ipairs(friends) do note_meeting(pair[1], pair[2]) end
end

-- At each renewal of the lease. A roll call tells of every group that has a resident and a human.
function company.review(roll_call)
    local any = false
    for guid, entry in pairs(humans) do
        local player = GetPlayerByGUID(guid)
        local party = player and mixed_party(player)
        any = any or party ~= nil or not player
        if party and roll_call then outbox.tell("company", entry, player, { party = party }) end
    end
    watch_kills(any)
    for pair, at in pairs(met_at) do
        if clock.now >= at + MEETINGS_APART_MS then met_at[pair] = nil end
    end
    if not looking then look_for_friends() end
end

function company.start()
    -- ALE doesn't pass on who kicked, so the leader answers for it.
    listen(RegisterGroupEvent, 3, function(group, guid, method)
        local entry = KICKS[method] and present[GetGUIDLow(guid)]
        local leader = entry and humans[GetGUIDLow(group:GetLeaderGUID())]
        if leader and voices.has(entry.guid) then
            outbox.tell("kicked", entry, nil, { to = world.who(leader) })
        end
    end)
end

return company
end)

---------------------------------------------------------------------------------------------------
define("game.conduct", function()
-- Keeps a bot to its conduct: where it is, what it does there, and who may recruit it.

local round = require("base.round")
local set_of = require("base.tables").set_of
local bots = require("game.bots")
local escort = require("game.escort")
local invitations = require("game.invitations")
local world = require("game.world")
local outbox = require("wire.outbox")
local runner = require("wire.runner")

local present = world.present
local concat = table.concat

local conduct = {}

local COMBAT, NON_COMBAT = 0, 1
local SWEEP_MS, MAX_SWEPT = 30000, 10
local SECOND_LOOKS_MS = { 250, 1000, 2500, 5000, 11000 }

local MANAGED = {
    "new rpg", "grind", "rpg", "move random", "stay", "follow", "passive", "pvp", "mount",
}
-- No intent is `passive`: a passive bot does not defend itself.
local STRATEGIES = {
    quest = set_of({ "new rpg", "grind", "pvp", "mount" }),
    grind = set_of({ "grind", "move random", "pvp", "mount" }),
    wander = set_of({ "move random", "pvp", "mount" }),
    town = set_of({ "rpg", "pvp", "mount" }),
    tavern = set_of({ "stay", "pvp" }),
    rest = set_of({ "stay", "pvp" }),
    dungeon = set_of({ "grind", "move random" }),
    paused = set_of({ "stay" }),
}
-- In place of its intent's. A bot that is told to `stay` stops any walk that it is sent on.
local WALKING, FOLLOWING = {}, set_of({ "follow", "pvp", "mount" })
local STARTS_FIGHTS = set_of({ "grind", "pvp" })

function conduct.is_intent(intent)
    return STRATEGIES[intent] ~= nil
end

local function leader_of(entry)
    return entry.party and entry.party.leader ~= entry and entry.party.leader
end

local function wants(entry, strategy)
    local wanted = entry.conduct
    local strategies = entry.walk and WALKING or leader_of(entry) and FOLLOWING
        or STRATEGIES[wanted.intent]
    return strategies[strategy] == true
        and (wanted.aggressive or wanted.intent == "dungeon" or not STARTS_FIGHTS[strategy])
end

local function lost_strategies(entry, ai)
    local changes = {}
    for _, strategy in ipairs(MANAGED) do
        local on = wants(entry, strategy)
        if ai:HasStrategy(strategy, NON_COMBAT) ~= on then
            changes[#changes + 1] = (on and "+" or "-") .. strategy
        end
    end
    return changes[1] and concat(changes, ",")
end

-- Returns whether the bot has its strategies now.
local function set_strategies(entry, ai)
    local changes = lost_strategies(entry, ai)
    if ai:HasStrategy("passive", COMBAT) then ai:ChangeStrategy("-passive", COMBAT) end
    if not changes then return true end
    ai:ChangeStrategy(changes, NON_COMBAT)
    return not lost_strategies(entry, ai)
end

function conduct.reset_strategies(entry, ai)
    ai:ResetStrategies()
    if entry.conduct then set_strategies(entry, ai) end
end

local function use_spell(player, spell)
    if not player:HasSpell(spell) then player:LearnSpell(spell) end
    player:CastSpell(player, spell, true)
end

-- Playerbots dismounts for a fight, and mounts again by itself.
local function saddle(wanted, player)
    if player:IsFlying() then return end
    if wanted.mount or not STRATEGIES[wanted.intent].mount then player:Dismount() end
    if wanted.mount then use_spell(player, wanted.mount) end
end

-- A companion is lost by a death or a change of map.
local function accompany(entry, player)
    local spell = entry.conduct.companion
    if spell and (entry.summoned ~= spell or GetGUIDLow(player:GetCritterGUID()) == 0) then
        entry.summoned = spell
        use_spell(player, spell)
    end
end

local function equip_for_walk(entry, player)
    if not (entry.setting_out or entry.conduct.companion) then return end
    if bots.occupation(entry, player) then return end
    accompany(entry, player)
    -- A follower mounts when its leader does.
    if entry.setting_out and not leader_of(entry) then saddle(entry.conduct, player) end
    entry.setting_out = false
end

-- In its next few turns, a bot that has left a group or founded one resets its own strategies.
function conduct.look_again(entry)
    for _, delay in ipairs(SECOND_LOOKS_MS) do
        runner.after(delay, function()
            if present[entry.guid] == entry then conduct.tend(entry) end
        end)
    end
end

-- Playerbots follows a master, and takes none from a group of bots by itself.
local function follow_leader(entry, ai)
    local head = leader_of(entry)
    local leader = head and GetPlayerByGUID(head.guid)
    if leader and not ai:GetMaster() then ai:SetMaster(leader) end
end

-- Keeps a directed bot to its conduct, and tells realmctl of what only it can put right.
function conduct.tend(entry)
    local player = entry.conduct and not entry.arriving and world.look(entry)
    local ai = player and player:GetBotAI()
    if not ai then return end
    if entry.with_human then return escort.serve(entry, player, ai) end
    if entry.in_instance and not entry.party then return end
    if escort.release(entry, player, ai) then conduct.look_again(entry) end
    follow_leader(entry, ai)
    local settled = set_strategies(entry, ai)
    local astray = entry.post and entry.zone ~= entry.post
        and not (entry.dead or entry.in_transit or entry.walk or leader_of(entry))
    -- Each trouble is told once, or realmctl's answer to it would start a loop.
    if astray or not (settled or entry.stubborn) then
        outbox.tell("unsettled", entry, player)
    end
    entry.stubborn, entry.post = not settled, not astray and entry.post
    equip_for_walk(entry, player)
end

local sweep = round.new(present, SWEEP_MS, MAX_SWEPT, function(entry)
    if not entry.asleep then conduct.tend(entry) end
end)

-- On the corpse run after a few deaths, Playerbots empties a bot's bags, respecs it and sends
-- it anywhere. Raising it as soon as it has released means that there is no corpse run.
local ghosts = {}

function conduct.note_release(entry)
    if entry.conduct then ghosts[entry.guid] = true end
end

local function raise_ghosts()
    for guid in pairs(ghosts) do
        local entry = present[guid]
        local player = entry and entry.conduct and world.look(entry)
        if player or not (entry and entry.conduct) then ghosts[guid] = nil end
        if player and entry.dead
            and not (entry.with_human or entry.in_instance and not entry.party) then
            player:ResurrectPlayer(1, false)
        end
    end
end

function conduct.assign(entry, wanted)
    entry.conduct = wanted
    invitations.reserve(entry, wanted)
end

function conduct.work(tick_ms)
    raise_ghosts()
    invitations.vet()
    sweep(tick_ms)
end

return conduct
end)

---------------------------------------------------------------------------------------------------
define("game.dumps", function()
-- The files from which `pdump load` creates characters.

local files = require("base.files")
local refuse = require("base.refusals").refuse
local text = require("base.text")
local names = require("game.names")
local BOOT = require("version").BOOT
local runner = require("wire.runner")

local format = string.format

local dumps = {}

local KEEP_DUMP_MS = 2000
local paths, dump_count = {}, 0 -- folded name: the file that a queued command will read

local function dump_path()
    dump_count = dump_count + 1
    local name = format("%s_%d.dump", BOOT, dump_count)
    local path = files.path(name)
    -- `pdump load` can't take a path with a space; a bare name is in the working directory.
    return path:find(" ", 1, true) and files.bare(name) or path
end

local function remove_dump(key)
    os.remove(paths[key])
    paths[key] = nil
end

function dumps.remove_all()
    for key in pairs(paths) do remove_dump(key) end
end

-- Returns the path of a file that lasts until the command has read it.
local function write(name, dump)
    local key = text.fold(name)
    if paths[key] then refuse("present", "%s is being created already", name) end
    local path = dump_path()
    local problem = files.write(path, dump .. "\n")
    if problem then refuse("failed", "%s", problem) end
    paths[key] = path
    runner.after(KEEP_DUMP_MS, function() remove_dump(key) end)
    return path
end

-- A restore's steps are sent to whichever boot asks, and hold only for the one that was seen.
function dumps.require_boot(op)
    if op.boot ~= nil and op.boot ~= BOOT then refuse("expired", "it was for an earlier boot") end
end

function dumps.load(op, dump)
    if names.is_refused(op.name) then
        refuse("forbidden", "the server reserves the name %s", op.name)
    end
    RunCommand(format("pdump load %s %s %s", write(op.name, dump), op.account, op.name))
end

return dumps
end)

---------------------------------------------------------------------------------------------------
define("game.era", function()
-- Holds a bot to an earlier era. Playerbots knows only the last one, so what it teaches too early
-- is taken back at once. What the bot had before stays. Without limits, each is the plain call.

local expect = require("base.refusals").expect
local shapes = require("base.shapes")
local training = require("game.training")

local is_id, is_integer, is_list = shapes.is_id, shapes.is_integer, shapes.is_list

local era = {}

local NO_XP_GAIN = 0x02000000
local PROFESSIONS = { 129, 164, 165, 171, 182, 185, 186, 197, 202, 333, 356, 393, 755, 773 }
-- A trainer teaches the next rank from 25 points below the limit.
local RANK, SHORT_OF_NEXT_RANK = 75, 26

local function is_spell_and_level(pair)
    return is_list(pair, is_id) and #pair == 2
end

function era.check(limits)
    expect(limits == nil or type(limits) == "table" and is_integer(limits.level, 1, 100)
        and is_integer(limits.skill, RANK, 450) and is_list(limits.not_before, is_spell_and_level)
        and is_list(limits.mounts, is_spell_and_level), "`era` is malformed")
end

local function without_early_spells(player, factory, limits, teach)
    local level, early = player:GetLevel(), {}
    for _, pair in ipairs(limits and limits.not_before or {}) do
        if pair[2] > level and not player:HasSpell(pair[1]) then early[#early + 1] = pair[1] end
    end
    local ok, problem = pcall(teach, player, factory)
    for _, spell in ipairs(early) do
        if player:HasSpell(spell) then player:RemoveSpell(spell) end
    end
    if not ok then error(problem, 0) end
end

function era.raise_class_skills(player, factory, limits)
    without_early_spells(player, factory, limits, training.raise_class_skills)
end

-- Unlearning a profession's rank would set the skill back to 1, so the trainers are kept from
-- offering it instead.
function era.visit_trainers(player, factory, limits)
    local lowered = {}
    local function set(id, value)
        training.set_skill(player, id, math.floor(limits.skill / RANK), value, limits.skill)
    end
    for _, id in ipairs(limits and PROFESSIONS or {}) do
        local value, safe = player:GetPureSkillValue(id), limits.skill - SHORT_OF_NEXT_RANK
        if value > safe and player:GetPureMaxSkillValue(id) == limits.skill then
            lowered[id] = value
            set(id, safe)
        end
    end
    local ok, problem =
        pcall(without_early_spells, player, factory, limits, training.visit_trainers)
    for id, value in pairs(lowered) do set(id, value) end
    if not ok then error(problem, 0) end
end

function era.teach_mounts(player, factory, limits)
    if not limits then return factory:InitMounts() end
    for _, pair in ipairs(limits.mounts) do
        if pair[2] <= player:GetLevel() and not player:HasSpell(pair[1]) then
            player:LearnSpell(pair[1])
        end
    end
end

-- For a server whose own MaxPlayerLevel is higher. Every login clears the flag.
function era.hold_at_cap(entry, player, limits)
    local capped = limits ~= nil and player:GetLevel() >= limits.level
    if capped then
        player:SetPlayerFlag(NO_XP_GAIN)
    elseif entry.capped then
        player:RemovePlayerFlag(NO_XP_GAIN)
    end
    entry.capped = capped
end

return era
end)

---------------------------------------------------------------------------------------------------
define("game.escort", function()
-- A bot in a human's group, and its way out again.

local clock = require("base.clock")
local invitations = require("game.invitations")
local sleep = require("game.sleep")

local escort = {}

local COMBAT, NON_COMBAT = 0, 1
local FOLLOW = "+follow,+mount,-stay,-new rpg,-grind,-rpg,-move random,-passive"
local WAIT_FOR_RETURN_MS = 600000

function escort.serve(entry, player, ai)
    sleep.wake(entry)
    -- It is told once to follow, so that the human's own orders stand.
    if not entry.escorting then
        entry.escorting, entry.deserted_at = true, nil
        ai:ChangeStrategy(FOLLOW, NON_COMBAT)
        ai:ChangeStrategy("-passive", COMBAT)
    end
    if ai:HasStrategy("flee", COMBAT) then ai:ChangeStrategy("-flee", COMBAT) end
    if not (entry.in_instance or invitations.keeps_company(entry, player:GetGroup())) then
        return player:RemoveFromGroup()
    end
    -- An alt would leave with its master. Without one, it takes another human of the group.
    local master = ai:GetMaster()
    if master and not master:IsInSameRaidWith(player) then ai:SetMaster() end
end

-- Nobody could invite a bot that stayed in a group of bots. But a human who is offline and still a
-- member may only have lost the connection.
local function leave_deserted_group(entry, player)
    local group = player:GetGroup()
    if group and group:GetMembersCount() > #group:GetMembers()
        and clock.now < entry.deserted_at + WAIT_FOR_RETURN_MS then
        return
    end
    entry.deserted_at = nil
    if group then player:RemoveFromGroup() end
end

-- For a bot with no human in its group. Returns whether anything about its company has changed.
function escort.release(entry, player, ai)
    local was_escorting, was_deserted = entry.escorting, entry.deserted_at
    if was_escorting then
        entry.escorting, entry.deserted_at = false, clock.now
        ai:SetMaster()
        ai:ResetStrategies()
    end
    if entry.deserted_at then leave_deserted_group(entry, player) end
    return was_escorting or was_deserted ~= entry.deserted_at
end

return escort
end)

---------------------------------------------------------------------------------------------------
define("game.gear", function()
-- Gear up to an item level, and what goes with it: enchants, gems, glyphs and attunements.

local refuse = require("base.refusals").refuse
local settings = require("base.settings")
local set_of = require("base.tables").set_of
local kit = require("game.kit")

local gear = {}

local LAST_WORN_SLOT, UNCOMMON, RARE, LEGENDARY = 17, 2, 3, 5
local NO_XP_GAIN = 0x02000000
local STOCK_ATTUNEMENTS = "10279,10277,10282,10283,10284,10285,10296,10297,10298,11481,11482,"
    .. "11488,11490,11492,10901,10888,10445,10985"

local function quality_of(wanted)
    -- With no quality, the factory takes the server's limits in place of ours.
    if wanted.item_level and (wanted.quality or 0) == 0 then
        return tonumber(settings.playerbots("RandomGearQualityLimit")) or RARE
    end
    return wanted.quality or 0
end

-- Playerbots' limit is on a score: the item level, and a tenth more for each grade of quality.
local function factory(player, wanted, grade)
    local quality = quality_of(wanted)
    if not wanted.item_level then
        return CreatePlayerbotFactory(player, player:GetLevel(), quality)
    end
    local weight = 1.1 ^ math.min(grade or quality, LEGENDARY)
    local score = math.floor(wanted.item_level * weight + 0.001)
    return CreatePlayerbotFactory(player, player:GetLevel(), quality, score)
end

local function worn_guids(player)
    local guids = {}
    for slot = 0, LAST_WORN_SLOT do
        local item = player:GetEquippedItemBySlot(slot)
        if item then guids[item:GetGUIDLow()] = true end
    end
    return guids
end

local function drop_new_above(player, item_level, its_own)
    local dropped = false
    for slot = 0, LAST_WORN_SLOT do
        local item = player:GetEquippedItemBySlot(slot)
        if item and not its_own[item:GetGUIDLow()] and item:GetItemLevel() > item_level then
            player:RemoveItem(item, item:GetCount())
            dropped = true
        end
    end
    return dropped
end

-- Calls `choose` with a factory. A score lets through lesser items of a higher level, so those
-- are taken back, and their slots filled again under a lower one. What it wore before is kept.
function gear.dress(player, wanted, choose)
    local its_own = wanted.item_level and worn_guids(player)
    choose(factory(player, wanted))
    if not its_own then return end
    for grade = math.min(quality_of(wanted), LEGENDARY) - 1, UNCOMMON, -1 do
        if not drop_new_above(player, wanted.item_level, its_own) then return end
        kit.mend(player, factory(player, wanted, grade), kit.inspect(player), true)
    end
end

-- The server would crash on a quest that its world database lacks.
local function can_attune()
    local listed = tostring(settings.playerbots("AttunementQuests"))
    for id in (listed == "" and STOCK_ATTUNEMENTS or listed):gmatch("[0-9]+") do
        if not GetQuest(tonumber(id)) then return false end
    end
    return true
end

-- Their experience could take it to the last level, and a Realm First with it.
local function attune(player, maker, fixed_level)
    player:SetPlayerFlag(NO_XP_GAIN)
    maker:InitAttunementQuests()
    if not fixed_level then player:RemovePlayerFlag(NO_XP_GAIN) end
end

-- Before anything is changed, or each new try would dress it again.
function gear.require_calls(player, wanted)
    if wanted.extras and not factory(player, wanted).InitAttunementQuests then
        refuse("unsupported", "this build has no calls for enchants, glyphs or attunements; "
            .. "run `realmctl module install`, and build the worldserver again")
    end
end

-- Returns whether any was wanted.
function gear.add_extras(player, wanted)
    if not (wanted.extras and wanted.extras[1]) then return false end
    local extras, maker = set_of(wanted.extras), factory(player, wanted)
    if extras.enchants then maker:ApplyEnchantAndGems() end
    if extras.glyphs then maker:InitGlyphs(false) end
    if extras.attunements and can_attune() then attune(player, maker, wanted.fixed_level) end
    return true
end

return gear
end)

---------------------------------------------------------------------------------------------------
define("game.groups", function()
-- Reports changes to groups that have a human in them.

local Queue = require("base.queue")
local conduct = require("game.conduct")
local world = require("game.world")
local outbox = require("wire.outbox")

local humans, present = world.humans, world.present
local min = math.min

local groups = {}

local changes = Queue.new()

-- The group is halfway through the change, so it is looked at in the next tick.
function groups.note(group, guid, joined)
    local guids, has_human = { guid }, humans[guid] ~= nil
    for _, member in ipairs(group:GetMembers()) do
        local other = member:GetGUIDLow()
        if other ~= guid then guids[#guids + 1] = other end
        has_human = has_human or humans[other] ~= nil
    end
    if has_human then changes:push({ guids = guids, joined = joined }) end
end

local function report(change)
    local rows = {}
    for _, guid in ipairs(change.guids) do
        if present[guid] then
            conduct.tend(present[guid])
            rows[#rows + 1] = world.who(present[guid])
        end
    end
    local who = table.remove(rows, 1)
    if who then outbox.emit("group", { who = who, with = rows, joined = change.joined }) end
end

function groups.work(count)
    for _ = 1, min(count, changes:size()) do report(changes:pop()) end
end

return groups
end)

---------------------------------------------------------------------------------------------------
define("game.guilds", function()
-- Our bots' guilds, and how they are kept out of Playerbots' random ones.
--
-- Its manager puts every bot that it logs in into one, or founds one for it, unless the bot has a
-- guild. So until the manager has it, a bot of ours seems to have one. Nothing saves that field.

local refusals = require("base.refusals")
local settings = require("base.settings")
local shapes = require("base.shapes")
local text = require("base.text")
local world = require("game.world")

local expect, refuse = refusals.expect, refusals.refuse

local guilds = {}

local GUILD_FIELD, TABARD = 151, 5976

function guilds.shield(entry, player)
    if player:GetGuildId() == 0 and settings.playerbots("RandomBotGuildCount") ~= 0 then
        entry.lacked_tabard = not player:HasItem(TABARD)
        player:SetUInt32Value(GUILD_FIELD, world.NO_REAL_GUILD)
    end
end

function guilds.unshield(entry, player)
    if player:GetGuildId() ~= world.NO_REAL_GUILD then return end
    player:SetUInt32Value(GUILD_FIELD, 0)
    -- The manager hands one to each bot that has a guild.
    if entry.lacked_tabard then player:RemoveItem(TABARD, 1) end
end

function guilds.named(op)
    expect(type(op.guild) == "string", "`guild` is a guild's name")
    return GetGuildByName(op.guild)
        or refuse("failed", "there is no guild %s; found it in the game first", op.guild)
end

local function is_master(master)
    return type(master) == "table" and shapes.is_id(master.guid) and text.is_name(master.name)
end

-- The operation's guild, if one of the bots that it names still leads it.
function guilds.led_by_ours(op)
    expect(shapes.is_list(op.masters, is_master), "`masters` is a list of guids with their names")
    local guild = guilds.named(op)
    local leader = GetGUIDLow(guild:GetLeaderGUID())
    for _, master in ipairs(op.masters) do
        if master.guid == leader then return guild, leader end
    end
    refuse("busy", "%s has another leader now", op.guild)
end

-- When its last member leaves, a guild is gone, and its bank with it.
function guilds.leave(entry, player)
    local old = player:GetGuild()
    if not old then return end
    if old:GetMemberCount() == 1 and tostring(old:GetTotalBankMoney()) ~= "0" then
        refuse("failed", "%s is the last member of %s, which has money in its bank; disband it "
            .. "in the game first", entry.name, old:GetName())
    end
    old:DeleteMember(player)
end

function guilds.standing(entry, player)
    return { who = world.who(entry, player), rank = player:GetGuildRank() }
end

return guilds
end)

---------------------------------------------------------------------------------------------------
define("game.invitations", function()
-- Who may invite a bot to a group.

local text = require("base.text")
local voices = require("game.voices")
local world = require("game.world")

local invitations = {}

local reserved = {} -- folded name: the entry of a bot that not everyone may invite
local stop_vetting

local function welcomes(entry, player)
    local policy = entry.conduct.recruitable_by
    return policy == "anyone"
        or policy == "guild" and entry.guild ~= 0 and entry.guild == player:GetGuildId()
end

local function is_reserved_from(name, other)
    local entry = reserved[text.fold(name)]
    if not entry then return false end
    world.look(entry)
    return not welcomes(entry, other)
end

local function declines(name, other)
    if not other then return false end
    local bot, entry = GetPlayerByName(name), reserved[text.fold(name)]
    if not (is_reserved_from(name, other) or bot and voices.shuns(bot, other)) then return false end
    local shown = entry and entry.name or bot:GetName()
    other:SendBroadcastMessage(shown .. " declines your group invitation.")
    return true
end

-- Anyone can whisper `invite` to a bot, and then it is the bot that invites.
local function may_invite(inviter, name)
    return not (declines(name, inviter) or declines(inviter:GetName(), GetPlayerByName(name)))
end

-- There are other ways into a group, and a guildmate can leave a bot with strangers.
function invitations.keeps_company(entry, group)
    for _, member in ipairs(group:GetMembers()) do
        if world.humans[member:GetGUIDLow()] and welcomes(entry, member) then return true end
    end
    return false
end

-- Once this event has a handler, an invitation needs a `true`, and any `true` overrules the
-- other scripts. So the handler is there only while it is needed.
local function on_invite(_, inviter, name)
    local ok, allowed = pcall(may_invite, inviter, name)
    if ok and allowed and invitations.make_free then pcall(invitations.make_free, inviter, name) end
    return not ok or allowed
end

function invitations.vet()
    local needed = next(reserved) ~= nil or voices.any_grudge() or invitations.make_free
    if needed and not stop_vetting then
        stop_vetting = RegisterPlayerEvent(55, on_invite)
    elseif stop_vetting and not needed then
        stop_vetting()
        stop_vetting = nil
    end
end

function invitations.reserve(entry, wanted)
    reserved[entry.key] = wanted and wanted.recruitable_by ~= "anyone" and entry or nil
end

return invitations
end)

---------------------------------------------------------------------------------------------------
define("game.kit", function()
-- Gear and the backpack.

local set_of = require("base.tables").set_of

local kit = {}

local LAST_WORN_SLOT = 17
local BACKPACK, FIRST_POCKET, LAST_POCKET = 255, 23, 38
-- slot: the level from which it should be filled. Off hand and ranged depend on the spec.
local FILLED_FROM = {
    [0] = 30, [1] = 30, [2] = 20, [4] = 5, [5] = 5, [6] = 1, [7] = 5, [8] = 5, [9] = 5,
    [10] = 20, [11] = 20, [12] = 50, [13] = 50, [14] = 5, [15] = 1,
}

local function is_amiss(player, item, slot, level)
    if item then return not player:CanUseItem(item) end
    return level >= (FILLED_FROM[slot] or math.huge)
end

-- Nearly always so, and this keeps nothing of what it looks at.
function kit.is_sound(player)
    local level = player:GetLevel()
    for slot = 0, LAST_WORN_SLOT do
        if is_amiss(player, player:GetEquippedItemBySlot(slot), slot, level) then return false end
    end
    return true
end

-- The slots that are empty or hold what the bot can't use, and the guids of the other items.
function kit.inspect(player)
    local level, found = player:GetLevel(), { bad = {}, fine = {} }
    for slot = 0, LAST_WORN_SLOT do
        local item = player:GetEquippedItemBySlot(slot)
        if is_amiss(player, item, slot, level) then
            found.bad[#found.bad + 1] = slot
            found.unusable = found.unusable or item ~= nil
        elseif item then
            found.fine[slot] = item:GetGUID()
        end
    end
    return found
end

-- Returns the item that belongs in the slot, if the factory has moved it to the bags.
local function vacate(player, slot, guid)
    local worn = player:GetEquippedItemBySlot(slot)
    if worn and worn:GetGUID() == guid then return nil end
    local own = player:GetItemByGUID(guid)
    if own and worn then player:RemoveItem(worn, worn:GetCount()) end
    return own
end

-- The factory can't fill single slots: it also swaps good items into the bags for new ones.
-- Those swaps are undone. Its second argument, if true, would destroy all that is worn.
function kit.mend(player, factory, found, thoroughly)
    factory:InitEquipment(not (thoroughly or found.unusable), false)
    -- All the new items go first: one can be a copy of a unique item from another slot.
    local displaced = {}
    for slot, guid in pairs(found.fine) do displaced[slot] = vacate(player, slot, guid) end
    for slot = 0, LAST_WORN_SLOT do
        if displaced[slot] then player:EquipItem(displaced[slot], slot) end
    end
end

local EPIC, WEAPON, MISCELLANY, REAGENT = 4, 2, 15, 1
local KEPT_CLASSES = set_of({ 1, 11, 12, 13 }) -- bags, quivers, quest items, keys
local SUPPLY_CLASSES = set_of({ 0, 5, 6 }) -- consumables, reagents, ammunition
local TOOL_WEAPONS = set_of({ 14, 20 }) -- picks, hammers and knives; fishing poles
local TOOLS = set_of({
    6948, -- hearthstone
    2901, 5956, 6219, 6256, 7005, 20815, 20824, 39505, 40772, -- tools of the professions
    6218, 6339, 11130, 11145, 16207, 22461, 22462, 22463, 44452, -- enchanting rods
    5175, 5176, 5177, 5178, 46978, -- totems
})

local function is_worth_keeping(item, keep, supplies)
    local id, class, subclass = item:GetEntry(), item:GetClass(), item:GetSubClass()
    if keep[id] or TOOLS[id] or KEPT_CLASSES[class] or item:GetQuality() >= EPIC
        or class == WEAPON and TOOL_WEAPONS[subclass] then
        return true
    end
    local is_first = not supplies[id]
    supplies[id] = true
    return is_first and (SUPPLY_CLASSES[class] or class == MISCELLANY and subclass == REAGENT)
end

-- Returns whether anything was thrown away.
function kit.clean_backpack(player, keep)
    for slot = LAST_POCKET, FIRST_POCKET, -1 do
        if not player:GetItemByPos(BACKPACK, slot) then return false end
    end
    local supplies, cleaned = {}, false
    for slot = FIRST_POCKET, LAST_POCKET do
        local item = player:GetItemByPos(BACKPACK, slot)
        if item and not is_worth_keeping(item, keep, supplies) then
            player:RemoveItem(item, item:GetCount())
            cleaned = true
        end
    end
    return cleaned
end

return kit
end)

---------------------------------------------------------------------------------------------------
define("game.landing", function()
-- Lands a bot at a point, and then steps it aside, so that a crowd does not stand in one place.

local clock = require("base.clock")
local refuse = require("base.refusals").refuse
local unpack = require("base.tables").unpack
local world = require("game.world")
local runner = require("wire.runner")

local atan2, sqrt = math.atan2 or math.atan, math.sqrt

local landing = {}

local ARRIVED_YARDS, THERE_YARDS, PATIENCE_MS = 30, 1, 1000

-- Only the server knows the ground, and only around someone who stands on it. It answers with the
-- bot's own place when the one asked for is behind a wall, or not level with it.
local function step_aside(player, map, dx, dy, facing)
    local from_x, from_y = player:GetX(), player:GetY()
    for _, share in ipairs({ 1, 0.5, 0.25 }) do
        local yards = share * sqrt(dx * dx + dy * dy)
        local x, y, z = player:GetRelativePoint(yards, atan2(dy, dx) - player:GetO())
        if x ~= from_x or y ~= from_y then
            return player:Teleport(map, x, y, z, facing) and { x, y }
        end
    end
end

-- Returns nothing if the server refuses, or else a function that says whether it has landed.
function landing.begin(player, point, stand)
    local map, x, y, z = unpack(point)
    if not player:Teleport(map, x, y, z, stand and stand[3] or 0) then return nil end
    local steps_left, patience = stand and 1 or 0, nil
    return function(bot)
        if not world.is_near(bot, map, x, y, ARRIVED_YARDS) then return false end
        if not stand then return true end
        -- A short teleport takes a tick too, but a bot can also walk off before it is seen there.
        patience = patience or clock.now + PATIENCE_MS
        if not world.is_near(bot, map, x, y, THERE_YARDS) then return clock.now >= patience end
        local spot = steps_left > 0 and step_aside(bot, map, unpack(stand))
        if spot then steps_left, patience, x, y = 0, nil, spot[1], spot[2] end
        return not spot
    end
end

-- Answers the operation with what `on_arrival` gives for the bot, which is `arriving` until then.
function landing.await(op, entry, has_landed, on_arrival)
    entry.arriving = op
    runner.after(runner.WAIT_MS, function()
        if entry.arriving == op then entry.arriving = nil end
    end)
    return runner.wait(op, function()
        if world.present[entry.guid] ~= entry then refuse("absent", "%s logged out", entry.name) end
        local arrived = GetPlayerByGUID(entry.guid)
        if not (arrived and has_landed(arrived)) then return end
        entry.arriving = nil
        return on_arrival(world.look(entry, arrived))
    end, entry.name .. " did not arrive")
end

return landing
end)

---------------------------------------------------------------------------------------------------
define("game.listeners", function()
-- The hooks that report what happens in the world.

local log = require("base.log")
local armor = require("game.armor")
local company = require("game.company")
local conduct = require("game.conduct")
local groups = require("game.groups")
local logins = require("game.logins")
local sleep = require("game.sleep")
local talk = require("game.talk")
local upkeep = require("game.upkeep")
local world = require("game.world")
local outbox = require("wire.outbox")

local listen, safely = log.listen, log.safely
local armored, loading, present = world.armored, world.loading, world.present

local listeners = {}

-- Some hooks fire before a login and after a logout, when the player is not present.
local function on_player(event, handler)
    safely(listen, RegisterPlayerEvent, event, function(player, ...)
        local entry = present[player:GetGUIDLow()]
        if entry then handler(entry, player, ...) end
    end)
end

local function relay(event, kind, humans_only)
    on_player(event, function(entry, player)
        if not (humans_only and entry.bot) then outbox.tell(kind, entry, player) end
    end)
end

local function note_own_group(entry, player, joined)
    local group = not entry.bot and player:GetGroup()
    if group then groups.note(group, entry.guid, joined) end
end

function listeners.start()
    listen(RegisterPlayerEvent, 3, function(player)
        local entry = world.admit(player)
        conduct.assign(entry, nil)
        logins.welcome(entry, player)
        outbox.tell("login", entry, player)
        entry.told_zone = entry.zone
        note_own_group(entry, player, true)
    end)
    on_player(4, function(entry, player)
        safely(note_own_group, entry, player, false)
        conduct.assign(entry, nil)
        sleep.forget(entry)
        world.remove(entry.guid)
        outbox.tell("logout", entry, player)
    end)
    -- This also finds whoever was between maps when the script was first loaded.
    listen(RegisterPlayerEvent, 28, function(player)
        local guid = player:GetGUIDLow()
        local entry = present[guid] or not loading[guid] and world.admit(player)
        if entry then outbox.tell("map", entry, player) end
    end)
    on_player(27, function(entry, player, zone, area)
        if zone ~= entry.told_zone then
            entry.told_zone = zone
            outbox.tell("zone", entry, player, { area = area })
        end
    end)
    on_player(13, function(entry, player, old)
        outbox.tell("level", entry, player, { old = old })
        if entry.level > old then upkeep.note_level(entry) end
    end)
    relay(30, "first_login")
    relay(33, "combat_enter", true)
    relay(34, "combat_leave", true)
    for event, kind in pairs({ [45] = "achievement", [63] = "quest" }) do
        on_player(event, function(entry, player, subject)
            outbox.tell(kind, entry, player, { id = subject:GetId() })
        end)
    end

    listen(RegisterPlayerEvent, 8, function(killer, player)
        local entry = present[player:GetGUIDLow()]
        if entry and armored[entry.guid] then
            armor.report_death(entry, player)
        elseif entry then
            outbox.tell("killed", entry, player, { by = killer:GetName() })
        end
    end)
    listen(RegisterPlayerEvent, 6, function(_, player)
        local entry = armored[player:GetGUIDLow()]
        if entry then armor.report_death(entry, player) end
    end)
    on_player(35, function(entry, player)
        armor.report_death(entry, player)
        conduct.note_release(entry)
        outbox.tell("repop", entry, player)
    end)
    on_player(36, function(entry, player)
        entry.mourned = false
        outbox.tell("resurrect", entry, player)
    end)

    for event, joined in pairs({ [1] = true, [3] = false }) do
        listen(RegisterGroupEvent, event, function(group, guid)
            groups.note(group, GetGUIDLow(guid), joined)
        end)
    end
    listen(RegisterGroupEvent, 5, function(group) groups.note(group, 0, false) end)

    talk.start()
    company.start()

    listen(RegisterServerEvent, 14, function() outbox.emit("startup", {}) end)
    listen(RegisterServerEvent, 25, function(zone, state, grade)
        outbox.emit("weather", { zone = zone, state = state, grade = grade })
    end)
    listen(RegisterServerEvent, 34, function(id) outbox.emit("game_event_start", { id = id }) end)
    listen(RegisterServerEvent, 35, function(id) outbox.emit("game_event_stop", { id = id }) end)
end

return listeners
end)

---------------------------------------------------------------------------------------------------
define("game.logins", function()
-- Logins that are under way, and those that must not start.

local bots = require("game.bots")
local comings = require("game.comings")
local guilds = require("game.guilds")
local sleep = require("game.sleep")
local world = require("game.world")
local runner = require("wire.runner")

local loading, present = world.loading, world.present

local logins = {}

local WATCH_LOGIN_MS, BAR_LOGIN_MS = 120000, 60000
local erasing = {}

-- The watch outlasts the operation, because a slow database can land a login much later.
function logins.watch(target)
    loading[target.guid] = target
    runner.after(WATCH_LOGIN_MS, function()
        if loading[target.guid] == target then loading[target.guid] = nil end
    end)
end

function logins.welcome(entry, player)
    local target = loading[entry.guid]
    if target and entry.bot then
        entry.ours = bots.matches(entry, target)
        guilds.shield(entry, player)
        if entry.ours then comings.come_in(entry, player, target.walk) end
    end
end

-- The server logs in whoever has the guid now, and only then can it be seen who that is.
function logins.check()
    for guid, target in pairs(loading) do
        local entry = present[guid]
        local player = entry and entry.bot and GetRandomPlayerbotMgr():GetPlayerBot(guid)
        if player or entry and not entry.bot then loading[guid], target.arrived = nil, entry end
        if player then
            guilds.unshield(entry, player)
            if bots.matches(entry, target) then
                sleep.welcome(entry)
            else
                GetRandomPlayerbotMgr():LogoutPlayerBot(GetPlayerGUID(guid))
            end
        end
    end
end

function logins.bar(guid)
    erasing[guid] = true
    runner.after(BAR_LOGIN_MS, function() erasing[guid] = nil end)
end

function logins.is_barred(guid)
    return erasing[guid] == true
end

return logins
end)

---------------------------------------------------------------------------------------------------
define("game.names", function()
-- The names that the server refuses by the game client's lists, which no database shows.
-- `pdump load` would say so only in the log.

local files = require("base.files")
local settings = require("base.settings")
local text = require("base.text")

local names = {}

local LISTS = { Reserved = "NamesReserved.dbc", Profanity = "NamesProfanity.dbc" }
local listed

-- A file ends in its patterns, with a NUL after each. The core drops their word boundaries.
local function read_lists()
    local folder = tostring(GetConfigValue("DataDir")):gsub("([^/\\])$", "%1/")
    local parts = {}
    for kind, file in pairs(LISTS) do
        local content = settings.is_on("StrictNames." .. kind, true)
            and files.read(folder .. "dbc/" .. file)
        parts[#parts + 1] = content and (content:gsub("\\[<>]", "")) or nil
    end
    return table.concat(parts)
end

function names.is_refused(name)
    listed = listed or read_lists()
    return listed:find("\0" .. text.fold(name) .. "\0", 1, true) ~= nil
end

return names
end)

---------------------------------------------------------------------------------------------------
define("game.parties", function()
-- Parties of our bots. realmctl says who is in one and moves its leader; this keeps it together.

local clock = require("base.clock")
local is_refusal = require("base.refusals").is_refusal
local round = require("base.round")
local text = require("base.text")
local unpack = require("base.tables").unpack
local conduct = require("game.conduct")
local invitations = require("game.invitations")
local sleep = require("game.sleep")
local travel = require("game.travel")
local walking = require("game.walking")
local world = require("game.world")
local outbox = require("wire.outbox")

local humans, present = world.humans, world.present

local parties = {}

local TEND_MS, MAX_TENDED = 4000, 20
local TOGETHER_YARDS = 80
local MEET_MS, HIDE_MS = 180000, 120000
-- realmctl ends a party. This is for when it is not there to.
local OVERTIME_MS = 600000

local led_by = {} -- the leader's guid: { leader, members, walk, meet_by, ends_at }

local function reach(entry)
    return present[entry.guid] == entry and world.look(entry) or nil
end

-- Unless it has become a human's, or one of the queues'.
local function group_of(party)
    for _, entry in ipairs(party.members) do
        local player = reach(entry)
        local group = player and player:GetGroup()
        if group and group:IsLeader(GetPlayerGUID(party.leader.guid)) then
            return not (entry.with_human or group:IsLFGGroup() or group:IsBGGroup()) and group
        end
    end
end

local function free(entry)
    entry.party, entry.post, entry.apart_since = nil, nil, nil
    local player = reach(entry)
    local ai = player and player:GetBotAI()
    local master = ai and ai:GetMaster()
    if master and not humans[master:GetGUIDLow()] then ai:SetMaster() end
    if present[entry.guid] ~= entry then return end
    conduct.tend(entry)
    conduct.look_again(entry)
    outbox.tell("party", entry, player)
end

local function dissolve(party)
    local group = group_of(party)
    if group then group:Disband() end
    led_by[party.leader.guid] = nil
    if next(led_by) == nil then invitations.make_free = nil end
    for _, entry in ipairs(party.members) do free(entry) end
end

-- Harmless for a bot that is in no party.
function parties.leave(entry)
    local party = entry.party
    if not party then return end
    if entry == party.leader or #party.members <= 2 then return dissolve(party) end
    local group, guid = group_of(party), GetPlayerGUID(entry.guid)
    if group and group:IsMember(guid) then group:RemoveMember(guid) end
    for place = #party.members, 1, -1 do
        if party.members[place] == entry then table.remove(party.members, place) end
    end
    free(entry)
end

-- The core turns down an invitation to anyone in a group, but only after it has asked the scripts.
local function make_free(inviter, name)
    local invited = humans[inviter:GetGUIDLow()] and GetPlayerByName(name)
    local entry = invited and present[invited:GetGUIDLow()]
    if not (entry and entry.party and entry.key == text.fold(name)) then return end
    local group = inviter:GetGroup()
    local can_join = invited:GetTeam() == inviter:GetTeam() and not (group and group:IsFull())
    if can_join then parties.leave(entry) end
end

local function is_with(player, place)
    return world.is_near(player, place[1], place[2], place[3], TOGETHER_YARDS)
end

-- Playerbots follows only what is near. Returns false if the server won't let it come.
local function bring(entry, player, place)
    entry.apart_since = entry.apart_since or clock.now
    sleep.wake(entry)
    local trip = {
        point = place, walk = entry.party.walk, in_sight = clock.now > entry.apart_since + HIDE_MS,
    }
    local ok, outcome = pcall(travel.begin, entry, player, trip)
    if ok and not outcome then walking.go_to(entry, unpack(place, 2, 3)) end
    if not (ok or is_refusal(outcome)) then error(outcome, 0) end
    return ok or outcome.code == "busy"
end

local function keep_up(entry, leader, place)
    local player = world.look(entry)
    if not player then return true end
    if is_with(player, place) then
        entry.apart_since = nil
        if entry.walk then
            walking.stop(entry)
            conduct.tend(entry)
        end
        return true
    end
    -- When its leader has woken outside, realmctl brings it out.
    local must_wait = entry.dead or entry.fighting or entry.in_transit or entry.arriving
        or entry.in_instance and not leader.in_instance or entry.walk and entry.walk.goal
    return must_wait or bring(entry, player, place)
end

local function is_paused(entry)
    return entry.conduct and entry.conduct.intent == "paused"
end

local function is_asleep(party)
    for _, entry in ipairs(party.members) do
        if not entry.asleep then return false end
    end
    return true
end

function parties.tend(party)
    local head = party.leader
    if present[head.guid] ~= head or clock.now > party.ends_at or is_paused(head) then
        return dissolve(party)
    end
    if party.was_together and is_asleep(party) then return end
    local leader = world.look(head)
    if not leader then return end
    local group = leader:GetGroup()
    if head.with_human or not (group and group:IsLeader(GetPlayerGUID(head.guid))) then
        return dissolve(party)
    end
    local stands = not (head.dead or head.in_transit or head.arriving or leader:IsFlying())
    local place = stands and travel.place_of(leader)
    for index = 2, #party.members do
        local entry = party.members[index]
        local stays = present[entry.guid] == entry and not is_paused(entry)
            and group:IsMember(GetPlayerGUID(entry.guid))
        -- One at a time, since this can free the group.
        if not stays or place and not keep_up(entry, head, place) then
            return parties.leave(entry)
        end
    end
    -- Anyone who had to be brought has been woken for it.
    party.was_together = place and is_asleep(party)
end

-- The first of the entries leads, and all are in its group.
function parties.found(members, walk, lasts_ms)
    local party = {
        leader = members[1], members = members, walk = walk,
        meet_by = clock.now + MEET_MS, ends_at = clock.now + lasts_ms + OVERTIME_MS,
    }
    led_by[party.leader.guid] = party
    invitations.make_free = make_free
    for _, entry in ipairs(members) do entry.party = party end
    for _, entry in ipairs(members) do
        conduct.tend(entry)
        outbox.tell("party", entry)
    end
    conduct.look_again(party.leader)
    parties.tend(party)
end

-- Whoever is late follows later.
function parties.has_met(party, leader)
    local place = travel.place_of(leader)
    for _, entry in ipairs(clock.now < party.meet_by and party.members or {}) do
        local player = reach(entry)
        if not (player and is_with(player, place)) then return false end
    end
    return true
end

parties.work = round.new(led_by, TEND_MS, MAX_TENDED, parties.tend)

return parties
end)

---------------------------------------------------------------------------------------------------
define("game.purse", function()
-- Keeps our bots from giving gold or items away. Playerbots takes them for somebody's alts, so it
-- would let them mail anything to anyone who asks, and accept any trade in their group.

local log = require("base.log")
local settings = require("base.settings")
local world = require("game.world")

local present = world.present
local floor, format = math.floor, string.format

local purse = {}

local ACCEPT_TRADE, ON_RECEIVE = 0x11A, 5
local CONJURED = 2
-- The values of Playerbots' EnableRandomBotTrading, which holds for our bots too.
local NO_TRADE, ONLY_BUYS, ONLY_SELLS = 0, 2, 3

local function is_ours(player)
    local entry = present[player:GetGUIDLow()]
    return entry and entry.ours
end

-- A channel comes as a number, and Playerbots hands what is said in one to every bot.
local function reaches_ours(audience)
    if type(audience) == "number" then
        for _, entry in pairs(present) do
            if entry.ours then return true end
        end
    elseif audience:GetObjectType() == "Player" then
        return is_ours(audience)
    elseif audience:GetObjectType() == "Group" then
        for _, member in ipairs(audience:GetMembers()) do
            if is_ours(member) then return true end
        end
    end
    return false
end

-- The order can stand anywhere in a line, and does nothing without a sum or an item's number.
local function orders_mail(speaker, words, audience)
    if not (words:find("sendmail.*[0-9]") and audience and reaches_ours(audience)) then return end
    speaker:SendBroadcastMessage("The bots of this realm send no mail.")
    return true
end

-- What a vendor would pay for the player's side of the trade, how many items are on it, and the
-- name of one that has no price.
local function appraise(player)
    local worth, items = RealmctlTradeOffer(player)
    local priceless
    for _, item in ipairs(items) do
        local template = GetItemTemplate(item[1])
        local price = template:GetSellPrice()
        worth = worth + price * item[2]
        if price == 0 and floor(template:GetFlags() / CONJURED) % 2 == 0 then
            priceless = template:GetName()
        end
    end
    return worth, #items, priceless
end

local function coins(copper)
    return format("%dg %ds %dc", floor(copper / 10000), floor(copper / 100) % 100, copper % 100)
end

local function objection(human, bot)
    local policy = settings.playerbots("EnableRandomBotTrading")
    -- Only the module can see what is in a trade.
    if policy == NO_TRADE or not settings.module() then return "does not trade" end
    local asked, sold, priceless = appraise(bot)
    local offered, bought = appraise(human)
    if policy == ONLY_BUYS and sold > 0 and asked > 0 then return "sells nothing" end
    if policy == ONLY_SELLS and bought > 0 then return "buys nothing" end
    if priceless then return "will not part with " .. priceless end
    if offered < asked then return format("wants %s more for that", coins(asked - offered)) end
end

-- A bot accepts only after the human has, and any change to the trade undoes both.
local function takes_too_much(_, human)
    local bot = human and human:GetTrader()
    local reason = bot and is_ours(bot) and objection(human, bot)
    if reason then human:SendBroadcastMessage(format("%s %s.", bot:GetName(), reason)) end
    return reason
end

function purse.start()
    for _, event in ipairs({ 19, 20, 22 }) do
        RegisterPlayerEvent(event, log.veto(function(speaker, words, _, _, audience)
            return orders_mail(speaker, words, audience)
        end))
    end
    -- An addon's message raises none of those, and Playerbots reads it all the same.
    RegisterServerEvent(30, log.veto(function(speaker, _, prefix, words, audience)
        return orders_mail(speaker, prefix .. (words or ""), audience)
    end))
    RegisterPacketEvent(ACCEPT_TRADE, ON_RECEIVE, log.veto(takes_too_much))
end

return purse
end)

---------------------------------------------------------------------------------------------------
define("game.sight", function()
-- What humans can see of the open world.

local clock = require("base.clock")
local world = require("game.world")

local max, sqrt = math.max, math.sqrt

local sight = {}

-- The margin covers a rider's way between a look and the teleport that follows it.
local DEFAULT_YARDS, MARGIN_YARDS = 100, 20

local eyes, range, looked_at

local function look()
    if looked_at == clock.now then return end
    eyes, looked_at = {}, clock.now
    local set = tonumber(GetConfigValue("Visibility.Distance.Continents"))
    range = max(set or DEFAULT_YARDS, DEFAULT_YARDS) + MARGIN_YARDS
    for guid in pairs(world.humans) do
        local human = GetPlayerByGUID(guid)
        if human and human:GetInstanceId() == 0 then
            local map = human:GetMapId()
            eyes[map] = eyes[map] or {}
            table.insert(eyes[map], { human:GetX(), human:GetY() })
        end
    end
end

function sight.yards()
    look()
    return range
end

-- Where the nearest human stands who could see this place from `beyond` yards further off.
function sight.watcher(map, x, y, beyond)
    look()
    local nearest, least = nil, range + (beyond or 0)
    for _, eye in ipairs(eyes[map] or {}) do
        local yards = sqrt((eye[1] - x) ^ 2 + (eye[2] - y) ^ 2)
        if yards <= least then nearest, least = eye, yards end
    end
    return nearest
end

function sight.watcher_of(player, beyond)
    return sight.watcher(player:GetMapId(), player:GetX(), player:GetY(), beyond)
end

return sight
end)

---------------------------------------------------------------------------------------------------
define("game.sleep", function()
-- With `loader.idle_alone`, a bot that no human can meet sleeps. Only the tick may call this.

local clock = require("base.clock")
local round = require("base.round")
local world = require("game.world")

local humans, present = world.humans, world.present
local floor = math.floor

local sleep = { wanted = false }

-- More than the server lets anyone see, so a bot is up and about before it comes into view.
local CELL_YARDS = 300
local LOOK_EVERY_MS, MAX_WOKEN = 250, 40
local TRY_EVERY_MS, MAX_TRIED = 2000, 20
-- After a human has left a place or spoken to the bot; after an operation of realmctl's.
local LINGER_MS, SETTLE_MS = 60000, 1000

-- A spot is where a human meets a bot: a cell of the map, a zone, or a guild. Each is a number.
local sleepers_at, visited_at = {}, {} -- spot: entries by guid; when a human was last there
local awake, asleep = {}, {} -- guid: the entry of a bot of ours
local newcomers = {}
local looked_at = -math.huge

local function cell(map, x, y)
    return map * 65536 + (floor(x / CELL_YARDS) + 128) * 256 + floor(y / CELL_YARDS) + 128
end

local function zone_spot(zone) return -2 * zone - 1 end
local function guild_spot(guild) return -2 * guild end

local AROUND = { 0, -1, 1, -256, 256, -257, -255, 255, 257 }

local function note_awake(entry, stays_ms)
    for _, spot in ipairs(entry.asleep or {}) do
        local others = sleepers_at[spot]
        others[entry.guid] = nil
        if next(others) == nil then sleepers_at[spot] = nil end
    end
    if entry.asleep or not entry.woken_at then entry.woken_at = clock.now end
    entry.asleep, asleep[entry.guid], awake[entry.guid] = nil, nil, entry
    entry.awake_until = math.max(entry.awake_until or 0, clock.now + stays_ms)
end

function sleep.wake(entry, stays_ms)
    if entry.asleep then RealmctlWake(entry.guid) end
    note_awake(entry, stays_ms or SETTLE_MS)
end

-- For an operator's call.
function sleep.attend(player)
    local entry = present[player:GetGUIDLow()]
    if entry and entry.ours then sleep.wake(entry, LINGER_MS) end
    return player
end

-- For a bot of ours that may sleep from now on.
function sleep.admit(entry)
    if not entry.asleep then awake[entry.guid] = entry end
    entry.woken_at = entry.woken_at or clock.now
end

-- A bot that has just logged in can sleep in this very tick, before its AI has cost anything.
function sleep.welcome(entry)
    sleep.admit(entry)
    newcomers[#newcomers + 1] = RealmctlSleep and sleep.wanted and entry or nil
end

-- The module has woken it already.
function sleep.forget(entry)
    note_awake(entry, 0)
    awake[entry.guid] = nil
end

local function is_needed(entry)
    return entry.with_human or entry.escorting or entry.deserted_at or entry.serving or entry.team
        or entry.walk or entry.arriving or entry.growing or clock.now < (entry.awake_until or 0)
end

local function spots_of(entry, player)
    local spots = entry.in_instance and {}
        or { cell(entry.map, player:GetX(), player:GetY()), zone_spot(entry.zone) }
    if entry.guild ~= 0 then spots[#spots + 1] = guild_spot(entry.guild) end
    return spots
end

local function is_visited(spot)
    return visited_at[spot] and clock.now < visited_at[spot] + LINGER_MS
end

local function try_to_sleep(entry)
    if is_needed(entry) or is_visited(zone_spot(entry.zone)) then return end
    local player = world.look(entry)
    if not (player and GetRandomPlayerbotMgr():GetPlayerBot(entry.guid)) or entry.with_human then
        return
    end
    local spots = spots_of(entry, player)
    for _, spot in ipairs(spots) do
        if is_visited(spot) then return end
    end
    if not RealmctlSleep(player) then return end
    -- The server's own saves stop while it sleeps.
    if clock.now > entry.woken_at + LINGER_MS then player:SaveToDB() end
    entry.asleep, asleep[entry.guid], awake[entry.guid] = spots, entry, nil
    for _, spot in ipairs(spots) do
        sleepers_at[spot] = sleepers_at[spot] or {}
        sleepers_at[spot][entry.guid] = entry
    end
end

-- The nearest come first, since only so many are woken at once.
local function spots_of_humans()
    local near, far = {}, {}
    for guid, entry in pairs(humans) do
        local human = GetPlayerByGUID(guid)
        if human and human:GetInstanceId() == 0 then
            local own = cell(human:GetMapId(), human:GetX(), human:GetY())
            for _, offset in ipairs(AROUND) do near[#near + 1] = own + offset end
            far[#far + 1] = zone_spot(human:GetZoneId())
        end
        far[#far + 1] = guild_spot(human and human:GetGuildId() or entry.guild)
    end
    return near, far
end

local function wake_some(entries, most)
    for _, entry in pairs(entries) do
        if most == 0 then break end
        sleep.wake(entry)
        most = most - 1
    end
    return most
end

local function look_around()
    for _, guid in ipairs(RealmctlDisturbed()) do
        if asleep[guid] then sleep.wake(asleep[guid], LINGER_MS) end
    end
    local most = MAX_WOKEN
    if not sleep.wanted then return wake_some(asleep, most) end
    for _, spots in ipairs({ spots_of_humans() }) do
        for _, spot in ipairs(spots) do
            visited_at[spot] = clock.now
            if sleepers_at[spot] then most = wake_some(sleepers_at[spot], most) end
        end
    end
end

local try_round = round.new(awake, TRY_EVERY_MS, MAX_TRIED, try_to_sleep)

function sleep.work(tick_ms)
    if not (RealmctlSleep and (sleep.wanted or next(asleep))) then return end
    if clock.now >= looked_at + LOOK_EVERY_MS then
        looked_at = clock.now
        look_around()
    end
    while newcomers[1] do
        local entry = table.remove(newcomers)
        if sleep.wanted and awake[entry.guid] == entry then try_to_sleep(entry) end
    end
    if sleep.wanted then try_round(tick_ms) end
end

return sleep
end)

---------------------------------------------------------------------------------------------------
define("game.summoned", function()
-- The bots that a summons has put in a human's group. Each is held until it is out of that group,
-- so that a lost connection does not cost the human the raid.

local clock = require("base.clock")
local refusals = require("base.refusals")
local is_id = require("base.shapes").is_id
local text = require("base.text")
local landing = require("game.landing")
local world = require("game.world")
local outbox = require("wire.outbox")
local runner = require("wire.runner")

local expect, refuse = refusals.expect, refusals.refuse
local present = world.present

local summoned = {}

local LOOK_MS, WAIT_FOR_RETURN_MS = 2000, 600000

local held, watching = {}, false -- guid: the entry, whose `team` is { name, human, alone_since }

function summoned.check(op)
    expect(type(op.team) == "string", "`team` is a team's name")
    expect(type(op.human) == "table" and is_id(op.human.guid) and text.is_name(op.human.name),
        "`human` needs a guid and a name")
end

function summoned.is_with(player, human_guid)
    local group = player:GetGroup()
    return group ~= nil and group:IsMember(GetPlayerGUID(human_guid))
end

function summoned.release(entry, player)
    held[entry.guid], entry.team = nil, nil
    outbox.tell("unsettled", entry, player)
end

local function look_after(entry)
    local player, team = world.look(entry), entry.team
    if not player then return end
    team.alone_since = not entry.with_human and (team.alone_since or clock.now) or nil
    local deserted = team.alone_since and clock.now >= team.alone_since + WAIT_FOR_RETURN_MS
    if summoned.is_with(player, team.human) and not deserted then return end
    -- In an instance nothing else would take it out of a group of bots.
    if not entry.with_human then player:RemoveFromGroup() end
    summoned.release(entry, player)
end

local function watch()
    watching = next(held) ~= nil
    if watching then runner.after(LOOK_MS, watch) end
    for guid, entry in pairs(held) do
        if present[guid] == entry then look_after(entry) else held[guid] = nil end
    end
end

function summoned.hold(entry, player, op)
    held[entry.guid], entry.team = entry, { name = op.team, human = op.human.guid }
    outbox.tell("unsettled", entry, player)
    if not watching then watch() end
end

-- Answers the operation with what `on_arrival` gives for the bot.
function summoned.carry(op, entry, player, point, on_arrival)
    if entry.dead then player:ResurrectPlayer(1, false) end
    local has_landed = landing.begin(player, point, op.stand)
        or refuse("failed", "the server refused to move %s there", entry.name)
    return landing.await(op, entry, has_landed, on_arrival)
end

return summoned
end)

---------------------------------------------------------------------------------------------------
define("game.talk", function()
-- Reports what humans say, and keeps Playerbots from answering where a resident will.

local log = require("base.log")
local text = require("base.text")
local bot_orders = require("game.bot_orders")
local channels = require("game.channels")
local voices = require("game.voices")
local world = require("game.world")
local link = require("wire.link")
local outbox = require("wire.outbox")

local humans, present = world.humans, world.present

local talk = {}

local MAX_CHAT_BYTES, EARSHOT_YARDS, MAX_NEAR = 512, 40, 50
local GAME_MASTER = 2
-- By chat type; a leader's words have types of their own.
local GROUP_CHANNELS = { [2] = "party", [51] = "party", [3] = "raid", [39] = "raid" }

local function party_of(player)
    local group, guids = player:GetGroup(), {}
    for _, member in ipairs(group and group:GetMembers() or {}) do
        guids[#guids + 1] = member:GetGUIDLow()
    end
    return guids[1] and guids
end

-- Those who are named come first, and then residents, since the list is cut short.
local function bots_among(players, words)
    local folded, named, voiced, others = text.fold(words), {}, {}, {}
    for _, player in ipairs(players) do
        local guid = player:GetGUIDLow()
        local list = not voices.has(guid) and others
            or folded:find(present[guid].key, 1, true) and named or voiced
        if not humans[guid] then list[#list + 1] = guid end
    end
    local guids = {}
    for _, list in ipairs({ named, voiced, others }) do
        for index = 1, math.min(#list, MAX_NEAR - #guids) do guids[#guids + 1] = list[index] end
    end
    return guids, #named + #voiced > 0 and link.is_up()
end

local function on_say(entry, player, words)
    if entry.bot then return end
    local near, answered = bots_among(player:GetPlayersInRange(EARSHOT_YARDS), words)
    if answered then channels.hush() end
    outbox.tell("chat", entry, player,
        { text = text.shorten(words, MAX_CHAT_BYTES), near = near, party = party_of(player) })
end

-- Playerbots answers anyone else's talk with "Invite me to your group first".
local function commands(human, bot)
    local ai = bot:GetBotAI()
    local master = ai and ai:GetMaster()
    return master and master:GetGUIDLow() == human:GetGUIDLow() or human:GetGMRank() >= GAME_MASTER
end

local function on_whisper(entry, player, words, _, receiver)
    local to = present[receiver:GetGUIDLow()]
    if not to or entry.bot and to.bot then return end
    local verdict = to.bot and bot_orders.judge(words)
    outbox.tell("whisper", entry, player, {
        text = text.shorten(words, MAX_CHAT_BYTES), to = world.who(to, receiver),
        order = verdict == "order" or nil, party = to.bot and party_of(receiver) or nil,
    })
    if verdict == "order" or not (voices.has(to.guid) and link.is_up()) then return end
    -- A master's words go through, in case they are an order that a later Playerbots has added.
    if verdict == "talk" and commands(player, receiver) then return channels.hush() end
    channels.show(receiver, channels.WHISPER_ECHO, words, { player })
    return true
end

-- Nothing is told of a channel that no resident is in.
local function overhear(entry, player, words, channel, audience)
    local verdict = bot_orders.judge(words)
    if verdict == "order" then return end
    local near, answered = bots_among(audience, words)
    if not answered then return end
    channels.hush()
    outbox.tell("chat", entry, player, {
        text = text.shorten(words, MAX_CHAT_BYTES), near = near, channel = channel,
        party = party_of(player),
    })
    return verdict
end

local function on_group(entry, player, words, kind, group)
    local channel = GROUP_CHANNELS[kind]
    if entry.bot or not (channel and voices.any()) then return end
    local audience = channel == "party" and channels.party_of(player, group) or group:GetMembers()
    if overhear(entry, player, words, channel, audience) ~= "mistaken" then return end
    channels.show(player, kind, words, channels.filter(audience, function(member)
        return humans[member:GetGUIDLow()]
    end))
    return true
end

local function on_guild(entry, player, words, kind, guild)
    if not entry.bot and kind == channels.GUILD and voices.any() then
        overhear(entry, player, words, "guild", guild:GetMembers())
    end
end

function talk.start()
    local handlers = { [18] = on_say, [19] = on_whisper, [20] = on_group, [21] = on_guild }
    for event, withholds in pairs(handlers) do
        RegisterPlayerEvent(event, log.veto(function(player, words, kind, _, audience)
            local entry = present[player:GetGUIDLow()]
            return entry and withholds(entry, player, words, kind, audience)
        end))
    end
end

return talk
end)

---------------------------------------------------------------------------------------------------
define("game.training", function()
-- A bot's skills, and what trainers teach it.

local settings = require("base.settings")

local training = {}

local FREE_PROFESSIONS_FIELD = 1021
local MAX_RANKS = 20
local RIDING_SPELLS = { 33388, 33391, 34090, 34091, 54197 }
local PRIMARY_PROFESSIONS = { 164, 165, 171, 182, 186, 197, 202, 333, 393, 755, 773 }

function training.set_skill(player, id, step, value, limit)
    if settings.module() then return RealmctlSetSkill(player, id, step, value, limit) end
    player:SetSkill(id, step, value, limit)
end

-- The factory unlearns all riding first, and teaches only some of it again.
function training.raise_class_skills(player, factory)
    local known = {}
    for _, spell in ipairs(RIDING_SPELLS) do known[spell] = player:HasSpell(spell) end
    factory:InitSkills()
    for _, spell in ipairs(RIDING_SPELLS) do
        if known[spell] and not player:HasSpell(spell) then player:LearnSpell(spell) end
    end
end

-- A premade spec can leave points over, and later builds of Playerbots come with none.
function training.learn_talents(player, factory, spec, afresh)
    if spec then factory:InitTalentsBySpecNo(player, spec, afresh) end
    if player:GetFreeTalentPoints() > 0 then factory:InitTalentsTree(true, true, false) end
end

function training.count_spells(player)
    return #player:GetSpells()
end

local function learn_every_rank(player, factory)
    factory:InitClassSpells()
    -- A rank needs the one before it, and each call goes through the trainers' lists once.
    for _ = 1, MAX_RANKS do
        local known = training.count_spells(player)
        factory:InitAvailableSpells()
        if training.count_spells(player) == known then break end
    end
end

-- The factory visits trade trainers too, who would fill any free slot with their own profession.
function training.visit_trainers(player, factory)
    local free = player:GetUInt32Value(FREE_PROFESSIONS_FIELD)
    player:SetUInt32Value(FREE_PROFESSIONS_FIELD, 0)
    local ok, problem = pcall(learn_every_rank, player, factory)
    player:SetUInt32Value(FREE_PROFESSIONS_FIELD, free)
    if not ok then error(problem, 0) end
end

-- Unlearns professions that are not wanted, while the bot has more than any player may. Returns
-- whether there was one.
function training.drop_surplus_professions(player, wanted)
    local known = {}
    for _, id in ipairs(PRIMARY_PROFESSIONS) do
        if player:HasSkill(id) then known[#known + 1] = id end
    end
    local surplus, dropped = #known - settings.max_professions(), false
    for _, id in ipairs(known) do
        if surplus > 0 and not wanted[id] then
            training.set_skill(player, id, 0, 0, 0)
            surplus, dropped = surplus - 1, true
        end
    end
    return dropped
end

return training
end)

---------------------------------------------------------------------------------------------------
define("game.travel", function()
-- Takes a bot to a place so that no human sees it vanish or appear.

local refusals = require("base.refusals")
local shapes = require("base.shapes")
local unpack = require("base.tables").unpack
local landing = require("game.landing")
local sight = require("game.sight")
local walking = require("game.walking")

local expect, refuse = refusals.expect, refusals.refuse
local abs, ceil, cos, sin, sqrt = math.abs, math.ceil, math.cos, math.sin, math.sqrt

local travel = {}

local ON_FOOT_YARDS, SPARE_YARDS = 250, 10
local RINGS_BEYOND_SIGHT, SPOTS_IN_RING = { 15, 70, 130 }, 12
local STRIDE_YARDS, MAX_CLIMB_YARDS, MAX_BELOW_YARDS = 10, 4, 10

function travel.is_numbers(list, count)
    return shapes.is_list(list, function(value) return type(value) == "number" end)
        and #list == count
end

function travel.is_point(point)
    return travel.is_numbers(point, 4) and shapes.is_integer(point[1], 0, 65535)
end

function travel.check(walk)
    expect(walk == nil or type(walk) == "table" and shapes.is_list(walk.via, travel.is_point),
        "`walk` has `via`, a list of [map, x, y, z]")
end

local function yards_between(a, b)
    return a[1] == b[1] and sqrt((a[2] - b[2]) ^ 2 + (a[3] - b[3]) ^ 2) or math.huge
end

local function is_hidden(point)
    return not sight.watcher(point[1], point[2], point[3], SPARE_YARDS)
end

-- The terrain's height at `spot`, if it can be walked from there to `point`.
local function height_along(terrain, point, spot)
    local strides, z = ceil(yards_between(point, spot) / STRIDE_YARDS), point[4]
    for stride = 0, strides do
        local share = stride / strides
        local ground = terrain:GetHeight(point[2] + (spot[2] - point[2]) * share,
            point[3] + (spot[3] - point[3]) * share)
        if not ground or abs(ground - z) > MAX_CLIMB_YARDS then return nil end
        z = ground
    end
    -- The terrain goes on under water, which nothing here can see. The sea is at height 0.
    local may_be_wet = z < point[4] - MAX_BELOW_YARDS or z <= 0 and point[4] > 0
    return not may_be_wet and z or nil
end

local function open_ground_near(point, first_angle)
    local terrain = GetMapById(point[1])
    for _, beyond in ipairs(terrain and RINGS_BEYOND_SIGHT or {}) do
        for place = 1, SPOTS_IN_RING do
            local angle = first_angle + place * 2 * math.pi / SPOTS_IN_RING
            local yards = sight.yards() + beyond
            local spot = { point[1], point[2] + yards * cos(angle), point[3] + yards * sin(angle) }
            spot[4] = is_hidden(spot) and height_along(terrain, point, spot)
            if spot[4] then return spot end
        end
    end
end

-- In a city the terrain is not where people walk, so only known points will do there.
function travel.hidden_spot(entry, point, walk)
    local best = walk.open and open_ground_near(point, entry.guid)
    for _, spot in ipairs(walk.via) do
        if is_hidden(spot)
            and (not best or yards_between(spot, point) < yards_between(best, point)) then
            best = spot
        end
    end
    return best
end

function travel.place_of(player)
    return { player:GetMapId(), player:GetX(), player:GetY(), player:GetZ() }
end

local function teleport(entry, player, point, stand)
    local has_landed = landing.begin(player, point, stand)
        or refuse("failed", "the server refused to move %s there", entry.name)
    walking.stop(entry)
    return has_landed
end

-- Refuses while a human can see the bot, which it sends on its way.
function travel.require_unseen(entry, player)
    if not sight.watcher_of(player) then return end
    local going = walking.get_away(entry)
    refuse("busy", going and "%s is walking out of sight" or "%s can't get out of sight",
        entry.name)
end

-- `trip` has `point`, and may have `stand`, and `walk` or `in_sight`. Unless it refuses, this gives
-- a function that says whether the bot has landed, or nothing if it needs no teleport; and whether
-- there is a way left to walk.
function travel.begin(entry, player, trip)
    local point, walk, here = trip.point, trip.walk, travel.place_of(player)
    local seen_there = sight.watcher(unpack(point, 1, 3))
    if not (seen_there or sight.watcher_of(player)) or trip.in_sight and not walk then
        return teleport(entry, player, point, trip.stand), false
    end
    if not walk then refuse("busy", "a human would see %s move", entry.name) end
    if yards_between(here, point) <= ON_FOOT_YARDS then return nil, true end
    local spot = seen_there and (travel.hidden_spot(entry, point, walk)
        or refuse(walk.last and "failed" or "busy", "humans can see every way there"))
    if spot and yards_between(here, point) <= yards_between(spot, point) then return nil, true end
    travel.require_unseen(entry, player)
    if spot then return teleport(entry, player, spot), true end
    return teleport(entry, player, point, trip.stand), false
end

return travel
end)

---------------------------------------------------------------------------------------------------
define("game.upkeep", function()
-- What Playerbots does for its random bots alone: supplies, a pet, and all that comes with a level.
-- It goes on in a human's group and in an instance, where it matters most.

local Queue = require("base.queue")
local round = require("base.round")
local conduct = require("game.conduct")
local era = require("game.era")
local gear = require("game.gear")
local sleep = require("game.sleep")
local training = require("game.training")
local world = require("game.world")

local present = world.present

local upkeep = {}

local RESTOCK_MS = 600000
local AMMO_FIELD = 1198

local levelled = Queue.new()

-- The player and its factory, if the bot is to be kept up and has its hands free.
local function at_leisure(entry)
    local wanted = not entry.asleep and entry.conduct and entry.conduct.upkeep
    local player = wanted and world.look(entry)
    if not (player and player:GetBotAI()) or entry.dead or entry.fighting or entry.in_transit
        or entry.arriving or player:IsCasting() or player:GetTrader() then
        return nil
    end
    return player, CreatePlayerbotFactory(player, entry.level, wanted.quality or 0)
end

function upkeep.restock(player, factory)
    local ammo = player:GetUInt32Value(AMMO_FIELD)
    factory:InitAmmo()
    -- Each outgrown kind would keep six slots for good.
    if ammo ~= 0 and ammo ~= player:GetUInt32Value(AMMO_FIELD) then
        player:RemoveItem(ammo, player:GetItemCount(ammo))
    end
    factory:InitReagents()
    factory:InitConsumables()
    factory:InitPotions()
    -- For a pet that is out, this would undo a human's orders about its spells.
    if not player:GetPet() then
        factory:InitPet()
        factory:InitPetTalents()
    end
    player:DurabilityRepairAll(false)
end

local function spend_talent_points(entry, player, factory)
    if player:GetFreeTalentPoints() == 0 then return end
    local tab = player:GetMostPointsTalentTree()
    training.learn_talents(player, factory, entry.conduct.upkeep.spec, false)
    -- Its way of fighting follows from its talents, but a human's orders stand.
    if tab ~= player:GetMostPointsTalentTree() and not entry.with_human then
        conduct.reset_strategies(entry, player:GetBotAI())
    end
end

local function grow(entry, player, factory)
    spend_talent_points(entry, player, factory)
    local limits = entry.conduct.upkeep.era
    era.hold_at_cap(entry, player, limits)
    era.raise_class_skills(player, factory, limits)
    era.visit_trainers(player, factory, limits)
    -- Only a clearly better item takes the place of one, which goes to the bags.
    gear.dress(player, entry.conduct.upkeep, function(maker) maker:InitEquipment(true, false) end)
    gear.add_extras(player, entry.conduct.upkeep)
    era.teach_mounts(player, factory, limits)
    factory:InitFood()
    factory:InitPetTalents()
    upkeep.restock(player, factory)
end

function upkeep.note_level(entry)
    if entry.conduct and not entry.growing then
        entry.growing = true
        levelled:push(entry)
    end
end

-- One bot in a tick, since the server takes milliseconds over it.
local function grow_next()
    local entry = levelled:size() > 0 and levelled:pop()
    if not (entry and entry.growing and present[entry.guid] == entry) then return end
    if entry.asleep then sleep.wake(entry) end
    local player, factory = at_leisure(entry)
    if player or not entry.conduct.upkeep then entry.growing = false else levelled:push(entry) end
    if player then grow(entry, player, factory) end
end

local restock_round = round.new(present, RESTOCK_MS, 1, function(entry)
    local player, factory = at_leisure(entry)
    if not player then return end
    era.hold_at_cap(entry, player, entry.conduct.upkeep.era)
    upkeep.restock(player, factory)
end)

function upkeep.work(tick_ms)
    grow_next()
    restock_round(tick_ms)
end

return upkeep
end)

---------------------------------------------------------------------------------------------------
define("game.uploads", function()
-- The dump of a whole character, which comes in parts so that no tick has much to read.

local refusals = require("base.refusals")
local keys_of = require("base.tables").keys_of
local text = require("base.text")
local runner = require("wire.runner")

local expect, refuse = refusals.expect, refusals.refuse

local uploads = { MAX_PARTS = 256 }

local MAX_PART_BYTES, MAX_DUMPS, KEEP_MS = 262144, 8, 600000
local parts_of = {} -- by the dump's id

-- The server runs each line as SQL, and aborts on a syntax error. It checks the table's name.
local function is_whole_insert(line)
    local name, values = line:match("^INSERT INTO `([a-z_]+)` VALUES %((.*)%);$")
    if not name or line:find(text.CONTROL) then return false end
    local shape = (values .. ", "):gsub("'[^'\\]*', ", "'"):gsub("0x%x+, ", function(hex)
        return #hex % 2 == 0 and "x" or nil
    end)
    -- It reads ids, race, class, gender and level as numbers without checking.
    local numbers = name == "characters" and ("'[^']*', "):rep(3) .. ("'[0-9]+', "):rep(4)
    local _, quotes = values:gsub("'", "")
    local _, quoted = shape:gsub("'", "")
    return shape:find("^'['x]*$") and quotes == 2 * quoted
        and values:find("^" .. (numbers or "'[0-9]+'"))
end

function uploads.add(id, number, lines)
    expect(#lines <= MAX_PART_BYTES and lines:sub(-1) == "\n", "`lines` is 256 KiB at most")
    for line in lines:gmatch("(.-)\n") do
        expect(is_whole_insert(line), "each of `lines` is one whole INSERT")
    end
    if not parts_of[id] then
        if #keys_of(parts_of) >= MAX_DUMPS then refuse("busy", "other dumps are on their way") end
        local parts = {}
        parts_of[id] = parts
        runner.after(KEEP_MS, function()
            if parts_of[id] == parts then parts_of[id] = nil end
        end)
    end
    parts_of[id][number] = lines
end

function uploads.take(id, count)
    local parts = parts_of[id] or {}
    for number = 1, count do
        if not parts[number] then refuse("absent", "part %d of the dump has not come", number) end
    end
    parts_of[id] = nil
    return table.concat(parts, "", 1, count)
end

return uploads
end)

---------------------------------------------------------------------------------------------------
define("game.voices", function()
-- The bots that realmctl speaks for, and whom they like and shun. It is a lease: when the service
-- stops renewing it, the bots are Playerbots' to speak for again.

local clock = require("base.clock")
local set_of = require("base.tables").set_of
local world = require("game.world")

local present = world.present

local voices = {}

local NO_LEASE = { ends = 0, guids = {}, friends = {}, grudges = {} }
local lease = NO_LEASE

local function current()
    if clock.now >= lease.ends then lease = NO_LEASE end
    return lease
end

-- `friends` and `grudges` are pairs of a bot's guid and a human's.
function voices.grant(given)
    lease = {
        ends = clock.now + given.lease_ms, guids = set_of(given.guids), all = given.all == true,
        friends = given.friends, grudges = {},
    }
    for _, pair in ipairs(given.grudges) do lease.grudges[pair[1] .. " " .. pair[2]] = true end
end

function voices.any()
    return current().all or next(lease.guids) ~= nil
end

function voices.has(guid)
    local entry = present[guid]
    if not (entry and entry.bot) or entry.conduct and entry.conduct.intent == "paused" then
        return false
    end
    return current().guids[guid] or lease.all and entry.ours or false
end

function voices.friends()
    return current().friends
end

function voices.any_grudge()
    return next(current().grudges) ~= nil
end

function voices.shuns(bot, human)
    return current().grudges[bot:GetGUIDLow() .. " " .. human:GetGUIDLow()] == true
end

return voices
end)

---------------------------------------------------------------------------------------------------
define("game.walking", function()
-- Walks a bot to a place, or out of sight.
--
-- It goes in short legs, each of which the server has found level and in plain view. A long walk
-- for which the server finds no path would be a straight line through walls and air.

local clock = require("base.clock")
local round = require("base.round")
local conduct = require("game.conduct")
local sight = require("game.sight")
local world = require("game.world")

local present = world.present
local atan2, cos, floor, rad, sin, sqrt =
    math.atan2 or math.atan, math.cos, math.floor, math.rad, math.sin, math.sqrt

local walking = {}

local LEG_YARDS, TURNS = { 14, 5 }, { 0, 30, -30, 60, -60, 90, -90, 135, -135, 180 }
local NEXT_LEG_YARDS, THERE_YARDS, CELL_YARDS, CLEAR_YARDS = 3, 4, 4, 10
local LEG_MS, LOOK_MS, MAX_LOOKS = 3000, 200, 4
local WALK_MS, GET_AWAY_MS, GIVEN_UP_MS = 180000, 90000, 180000
local MAX_LEGS_IN_VAIN = 10

local walkers = {}

local function yards_between(x, y, place)
    return sqrt((place[1] - x) ^ 2 + (place[2] - y) ^ 2)
end

local function cell(x, y)
    return floor(x / CELL_YARDS) .. " " .. floor(y / CELL_YARDS)
end

-- The server answers with the bot's own place where there is no way, and may turn a leg aside.
local function best_leg(player, heading, longest, trodden)
    local from_x, from_y, facing = player:GetX(), player:GetY(), player:GetO()
    local best, best_aim
    for _, turn in ipairs(TURNS) do
        for _, yards in ipairs(LEG_YARDS) do
            local x, y, z =
                player:GetRelativePoint(math.min(yards, longest), heading + rad(turn) - facing)
            local length = yards_between(from_x, from_y, { x, y })
            if length > 1 and not trodden[cell(x, y)] then
                local aim = ((x - from_x) * cos(heading) + (y - from_y) * sin(heading)) / length
                if aim > 0.8 then return { x, y, z } end
                if not best or aim > best_aim then best, best_aim = { x, y, z }, aim end
            end
        end
    end
    return best
end

function walking.can_set_out(player)
    return best_leg(player, 0, LEG_YARDS[1], {}) ~= nil
end

function walking.stop(entry)
    entry.walk, walkers[entry.guid] = nil, nil
end

local function finish(entry)
    local walk = entry.walk
    walking.stop(entry)
    if walk.goal then
        entry.post = entry.post and entry.zone
    else
        entry.stays_until = clock.now + GIVEN_UP_MS
    end
    conduct.tend(entry)
end

local function take_leg(walk, player, heading, left)
    if not walk.least or left < walk.least - 1 then walk.least, walk.in_vain = left, 0 end
    walk.in_vain = walk.in_vain + 1
    local longest = walk.goal and left or LEG_YARDS[1]
    local leg = walk.in_vain <= MAX_LEGS_IN_VAIN
        and best_leg(player, heading, longest, walk.trodden)
    if not leg then return false end
    walk.trodden[cell(player:GetX(), player:GetY())] = true
    walk.leg, walk.leg_ends_at = leg, clock.now + LEG_MS
    player:MoveTo(0, leg[1], leg[2], leg[3])
    return true
end

-- Returns whether the walk goes on.
local function step(entry, walk, player)
    local paused = entry.conduct and entry.conduct.intent == "paused"
    if paused or entry.with_human or entry.dead or entry.map ~= walk.map
        or clock.now > walk.ends_at then
        return false
    end
    if entry.fighting or entry.in_transit or player:IsCasting() then return true end
    local x, y = player:GetX(), player:GetY()
    local place = walk.goal or sight.watcher(entry.map, x, y, CLEAR_YARDS)
    -- Out of sight, it waits for whatever it went there for.
    if not place then return true end
    local yards, heading = yards_between(x, y, place), atan2(place[2] - y, place[1] - x)
    if walk.goal and yards <= THERE_YARDS then return false end
    if walk.leg and clock.now < walk.leg_ends_at
        and yards_between(x, y, walk.leg) > NEXT_LEG_YARDS then
        return true
    end
    if walk.goal then return take_leg(walk, player, heading, yards) end
    return take_leg(walk, player, heading + math.pi, -yards)
end

local function start(entry, goal, within_ms)
    entry.walk = { goal = goal, map = entry.map, ends_at = clock.now + within_ms, trodden = {} }
    walkers[entry.guid] = entry
    conduct.tend(entry)
end

function walking.go_to(entry, x, y)
    start(entry, { x, y }, WALK_MS)
end

-- Returns false while it has given up: it is walled in, or a human keeps up with it.
function walking.get_away(entry)
    if clock.now < (entry.stays_until or 0) then return false end
    if not entry.walk or entry.walk.goal then start(entry, nil, GET_AWAY_MS) end
    return true
end

walking.work = round.new(walkers, LOOK_MS, MAX_LOOKS, function(entry)
    if present[entry.guid] ~= entry then return walking.stop(entry) end
    local player = world.look(entry)
    if player and not step(entry, entry.walk, player) then finish(entry) end
end)

return walking
end)

---------------------------------------------------------------------------------------------------
define("game.world", function()
-- Who is in the world.

local json = require("base.json")
local refusals = require("base.refusals")
local settings = require("base.settings")
local text = require("base.text")

local expect, refuse = refusals.expect, refusals.refuse
local format = string.format

-- Lookups miss anyone between maps, so presence is kept from the login and logout hooks.
local present = {} -- guid: what was last seen of the player, and what this script holds for it
local humans = {} -- the same entries, for humans only
local armored = {} -- the same entries, for the protected only
local loading = {} -- guid: the target of a login that was asked for and has not been checked yet
local protected = {} -- folded name: true

local world = {
    present = present, humans = humans, armored = armored, loading = loading, protected = protected,
    NO_REAL_GUILD = 0x7FFFFFFF, -- what game/guilds.lua gives a bot while it logs in
}

local IN_FLIGHT = 0x100

local function is_bot(player)
    if player.IsBot then return player:IsBot() end
    return player:GetPlayerIP() == "bot"
end

local function guild_of(player)
    local id = player:GetGuildId()
    return id == world.NO_REAL_GUILD and 0 or id
end

function world.add(guid, account, name, bot)
    local entry = {
        guid = guid, account = account, name = name, key = text.fold(name), bot = bot,
        head = format("[%d,%d,%s,", guid, account, json.quote(name)),
        level = 0, map = 0, zone = 0, guild = 0,
    }
    present[guid] = entry
    humans[guid] = not bot and entry or nil
    armored[guid] = protected[entry.key] and entry or nil
    return entry
end

function world.admit(player)
    local entry = world.add(player:GetGUIDLow(), player:GetAccountId(), player:GetName(),
        is_bot(player))
    entry.level, entry.map = player:GetLevel(), player:GetMapId()
    entry.guild = guild_of(player)
    return entry
end

function world.remove(guid)
    present[guid], humans[guid], armored[guid] = nil, nil, nil
end

local function has_other_human(group, guid)
    if next(humans) == nil then return false end
    for _, member in ipairs(group:GetMembers()) do
        local other = member:GetGUIDLow()
        if humans[other] and other ~= guid then return true end
    end
    return false
end

-- Brings the entry up to date, and returns the player unless it is between maps.
function world.look(entry, player)
    if not player then
        player = GetPlayerByGUID(entry.guid)
    elseif not player:IsInWorld() then
        player = nil
    end
    entry.in_transit = not player or player:HasUnitState(IN_FLIGHT)
    if not player then return nil end
    entry.level, entry.guild = player:GetLevel(), guild_of(player)
    entry.map, entry.zone = player:GetMapId(), player:GetZoneId()
    entry.dead, entry.fighting = not player:IsAlive(), player:IsInCombat()
    entry.in_instance = player:GetInstanceId() ~= 0
    local group = player:GetGroup()
    entry.grouped = group ~= nil
    entry.with_human = entry.grouped and has_other_human(group, entry.guid)
    return player
end

local function flags(entry)
    return (entry.bot and 1 or 0) + (entry.dead and 2 or 0) + (entry.fighting and 4 or 0)
        + (entry.in_instance and 8 or 0) + (entry.grouped and 16 or 0)
        + (entry.with_human and 32 or 0)
        + (entry.conduct and entry.conduct.intent == "paused" and 64 or 0)
        + (entry.in_transit and 128 or 0)
        + (entry.serving and 256 or 0)
        + (entry.party and 1024 or 0)
        + (entry.team and 4096 or 0)
end

-- The protocol's player array as it is now, encoded.
function world.row(entry, player)
    world.look(entry, player)
    return format("%s%d,%d,%d,%d,%d]",
        entry.head, entry.level, entry.map, entry.zone, flags(entry), entry.guild)
end

function world.who(entry, player)
    return json.verbatim(world.row(entry, player))
end

function world.is_near(player, map, x, y, yards)
    return player:GetMapId() == map
        and (player:GetX() - x) ^ 2 + (player:GetY() - y) ^ 2 <= yards ^ 2
end

-- The entry of whoever has this guid, asking the server too in case a hook was missed.
function world.find(guid)
    if present[guid] then return present[guid] end
    local player = GetPlayerByGUID(guid)
        or settings.has_playerbots() and GetRandomPlayerbotMgr():GetPlayerBot(guid)
    return player and world.admit(player) or nil
end

function world.named(name)
    expect(text.is_name(name), "a player is given by its name")
    return GetPlayerByName(name) or refuse("absent", "%s is not in the world", name)
end

return world
end)

---------------------------------------------------------------------------------------------------
define("handover", function()
-- A reload discards this state but keeps everyone online. A file hands over what the server can't
-- be asked: who is between maps, which logins are under way, each bot's conduct, and which
-- creations were queued. `boots` are the earlier boots whose creations this one knows.

local files = require("base.files")
local json = require("base.json")
local complain = require("base.log").complain
local settings = require("base.settings")
local unpack = require("base.tables").unpack
local conduct = require("game.conduct")
local logins = require("game.logins")
local sleep = require("game.sleep")
local upkeep = require("game.upkeep")
local world = require("game.world")
local posts = require("queues.posts")
local BOOT = require("version").BOOT
local runner = require("wire.runner")

local loading, present = world.loading, world.present
local min = math.min

local handover = { boots = {} }

local FRESH_S, MAX_BOOTS = 60, 50

local function pack_entry(entry)
    local wanted = entry.conduct
    return {
        entry.guid, entry.account, entry.name, entry.bot,
        entry.level, entry.map, entry.zone, entry.guild,
        wanted and {
            wanted.intent, wanted.aggressive, wanted.mount, wanted.companion,
            wanted.recruitable_by, entry.post or false, entry.escorting or false,
            wanted.upkeep or false, entry.growing or false, entry.deserted_at ~= nil,
        } or false,
        entry.ours or false,
    }
end

local function unpack_entry(saved)
    local entry = present[saved[1]] or world.add(unpack(saved, 1, 4))
    entry.level, entry.map, entry.zone, entry.guild = unpack(saved, 5, 8)
    local wanted = saved[9]
    if wanted then
        conduct.assign(entry, {
            intent = wanted[1], aggressive = wanted[2], mount = wanted[3],
            companion = wanted[4], recruitable_by = wanted[5], upkeep = wanted[8],
        })
        entry.summoned, entry.post, entry.escorting = wanted[4], wanted[6], wanted[7]
        if wanted[9] then upkeep.note_level(entry) end
        entry.deserted_at = wanted[10] and 0 or nil
    end
    entry.ours = saved[10] or entry.conduct ~= nil
    if entry.ours then sleep.admit(entry) end
end

function handover.save()
    local state = {
        at = os.time(), uptime_ms = GetCurrTime(), players = {}, loading = {},
        results = runner.lasting_results(), posts = posts.pack(), idle_alone = sleep.wanted,
        boots = { BOOT, unpack(handover.boots, 1, min(#handover.boots, MAX_BOOTS - 1)) },
    }
    for guid, entry in pairs(present) do
        if entry.ours or not GetPlayerByGUID(guid) then
            state.players[#state.players + 1] = pack_entry(entry)
        end
    end
    for guid, target in pairs(loading) do
        state.loading[#state.loading + 1] = {
            guid = guid, account = target.account, name = target.name,
        }
    end
    local problem = files.write(files.path("handover.json"), json.encode(state))
    if problem then complain("handover", problem) end
end

-- A file that an earlier worldserver process left behind names players who are long gone.
local function is_from_this_run(state)
    local uptime_passed_s = (GetCurrTime() - state.uptime_ms) % 4294967296 / 1000
    return math.abs(os.time() - state.at - uptime_passed_s) < 2
end

function handover.restore()
    local path = files.path("handover.json")
    local content = files.read(path)
    if not content then return end
    os.remove(path)
    local state = json.decode(content)
    if not is_from_this_run(state) then return end
    runner.recall(state.results)
    handover.boots = state.boots
    -- Players come and go while no script is loaded, but what was queued stays queued.
    if os.time() - state.at > FRESH_S then return end
    for _, saved in ipairs(state.players) do unpack_entry(saved) end
    for _, target in ipairs(state.loading) do logins.watch(target) end
    posts.unpack(state.posts)
    sleep.wanted = state.idle_alone == true
end

function handover.find_players()
    for _, player in ipairs(GetPlayersInWorld()) do world.admit(player) end
    if not settings.has_playerbots() then return end
    for _, player in ipairs(GetRandomPlayerbotMgr():GetPlayerBots()) do
        if not present[player:GetGUIDLow()] then world.admit(player) end
    end
end

return handover
end)

---------------------------------------------------------------------------------------------------
define("main", function()
-- The start, the tick and the end.

local clock = require("base.clock")
local log = require("base.log")
local armor = require("game.armor")
local conduct = require("game.conduct")
local dumps = require("game.dumps")
local groups = require("game.groups")
local listeners = require("game.listeners")
local logins = require("game.logins")
local parties = require("game.parties")
local purse = require("game.purse")
local sleep = require("game.sleep")
local upkeep = require("game.upkeep")
local walking = require("game.walking")
local handover = require("handover")
local loader = require("loader")
local queues = require("queues.watch")
local console = require("wire.console")
local farewell = require("wire.farewell")
local headroom = require("wire.headroom")
local hello = require("wire.hello")
local http = require("wire.http")
local link = require("wire.link")
local outbox = require("wire.outbox")
local runner = require("wire.runner")

local listen, safely = log.listen, log.safely
local floor, max, min = math.floor, math.max, math.min

local main = {}

local ticked_at
local shutting_down = false

local function on_tick(world_diff_ms)
    clock.read()
    -- Not at load: when the server starts, scripts run before Playerbots is set up.
    if not ticked_at then
        ticked_at = clock.now
        safely(handover.find_players)
        safely(handover.restore)
        -- After a reload, mod-realmctl gives its calls back only once this tick is over.
        return
    end
    safely(http.work)
    local tick_ms = clock.now - ticked_at
    ticked_at = clock.now
    safely(logins.check)
    safely(groups.work, max(2, floor(tick_ms / 25)))
    headroom.feel(world_diff_ms)
    safely(runner.work, tick_ms)
    safely(armor.work)
    safely(conduct.work, tick_ms)
    safely(parties.work, tick_ms)
    safely(walking.work, tick_ms)
    safely(upkeep.work, tick_ms)
    safely(queues.work)
    safely(sleep.work, tick_ms)
    if link.is_up() then safely(outbox.continue_snapshot, min(max(tick_ms, 40), 1000)) end
    link.work(world_diff_ms)
end

function main.start()
    for kind, operation in pairs(loader.require_folder("operations")) do
        runner.operations[kind] = operation
    end
    armor.start()
    farewell.take()
    outbox.start(hello.encode)
    listeners.start()
    safely(purse.start)
    safely(console.start)
    listen(RegisterServerEvent, 13, on_tick)
    listen(RegisterServerEvent, 15, function()
        shutting_down = true
        farewell.leave()
        outbox.emit("shutdown", {})
        link.say_goodbye()
    end)
    listen(RegisterServerEvent, 16, function()
        dumps.remove_all()
        http.note_survival()
        if not shutting_down then handover.save() end
    end)
end

return main
end)

---------------------------------------------------------------------------------------------------
define("operations.answer", function()
-- Shows realmctl's answer to whoever typed a `realmctl` command.

local refusals = require("base.refusals")
local text = require("base.text")
local world = require("game.world")
local console = require("wire.console")

local expect, refuse = refusals.expect, refusals.refuse

local operation = {}

local MAX_LINES, MAX_LINE_BYTES = 60, 255

function operation.run(op)
    expect(type(op.lines) == "table" and #op.lines <= MAX_LINES, "`lines` is a list of up to 60")
    local player = op.to and world.named(op.to)
    if player and not console.allows(player) then
        refuse("forbidden", "%s is no administrator", op.to)
    end
    for _, line in ipairs(op.lines) do
        -- A bar starts one of the client's links or colours.
        line = tostring(line):gsub(text.CONTROL, " "):gsub("|", "/")
        line = text.shorten(line, MAX_LINE_BYTES)
        if player then player:SendBroadcastMessage(line) else print("[realmctl] " .. line) end
    end
end

return operation
end)

---------------------------------------------------------------------------------------------------
define("operations.call_up", function()
-- Logs a bot in for a queue, and remembers that until it logs out.

local login = require("operations.login")
local posts = require("queues.posts")

local operation = {}

function operation.run(op)
    local outcome = login.run(op)
    posts.call_up(op.target)
    return outcome
end

return operation
end)

---------------------------------------------------------------------------------------------------
define("operations.command", function()
-- Runs a console command for the operator.

local expect = require("base.refusals").expect
local text = require("base.text")
local link = require("wire.link")

local operation = {}

function operation.run(op)
    expect(type(op.command) == "string" and op.command:find("[^ ]") and #op.command <= 4096
        and not op.command:find(text.CONTROL), "`command` is one line, of 4,096 bytes at most")
    if text.fold(op.command):find("^[ .!]*reload +ale") then
        link.reload()
    else
        RunCommand(op.command)
    end
end

return operation
end)

---------------------------------------------------------------------------------------------------
define("operations.create", function()
-- Creates a character from a dump.

local expect = require("base.refusals").expect
local text = require("base.text")
local dumps = require("game.dumps")

local operation = { lasting = true }

local MAX_DUMP_BYTES = 16384

-- How many times the pattern fills a comma-separated list, with nothing left over.
local function count_items(list, pattern)
    local rest, count = (list .. ", "):gsub(pattern .. ", ", "")
    return rest == "" and count
end

-- The server runs the line as SQL, and aborts on a syntax error.
local function is_whole_insert(dump)
    local columns, values = dump:match("^INSERT INTO `characters` (.-)VALUES %((.*)%);$")
    local count = values and not dump:find(text.CONTROL) and count_items(values, "'[^'\\]*'")
    -- It reads race, class, gender and level as numbers without checking.
    if not count or not values:find("^" .. ("'[^']*', "):rep(3) .. ("'[0-9]+', "):rep(4)) then
        return false
    end
    return columns == ""
        or count == count_items(columns:match("^%((.*)%) $") or "", "`[A-Za-z0-9_]+`")
end

function operation.run(op)
    expect(text.is_name(op.name), "`name` is letters only")
    -- The server takes an account that is all digits for an id.
    expect(type(op.account) == "string" and #op.account <= 32
        and op.account:find("^[A-Za-z0-9_.-]+$") and op.account:find("[A-Za-z]"),
        "`account` is an account's name, in letters and digits")
    local dump = type(op.dump) == "string" and #op.dump <= MAX_DUMP_BYTES
        and op.dump:gsub("\r?\n$", "")
    expect(dump and is_whole_insert(dump), "`dump` is one whole INSERT INTO `characters` line")
    dumps.load(op, dump)
end

return operation
end)

---------------------------------------------------------------------------------------------------
define("operations.direct", function()
-- Gives a bot its conduct, and moves it if there is a point.

local refusals = require("base.refusals")
local shapes = require("base.shapes")
local tables = require("base.tables")
local bots = require("game.bots")
local builds = require("game.builds")
local conduct = require("game.conduct")
local landing = require("game.landing")
local parties = require("game.parties")
local travel = require("game.travel")
local upkeep = require("game.upkeep")
local walking = require("game.walking")
local world = require("game.world")

local expect, refuse = refusals.expect, refusals.refuse
local is_id = shapes.is_id
local set_of, unpack = tables.set_of, tables.unpack

local operation = {}

local MAX_ASIDE_YARDS, NORMAL = 30, 0
local RECRUITERS = set_of({ "anyone", "guild", "nobody" })

local function read_conduct(given)
    expect(type(given) == "table" and conduct.is_intent(given.intent), "`conduct` needs an intent")
    local function spell(id)
        expect(not id or id == 0 or is_id(id), "`mount` and `companion` are spell ids")
        return is_id(id) and id
    end
    local recruitable_by = given.recruitable_by or "anyone"
    expect(RECRUITERS[recruitable_by], "`recruitable_by` is anyone, guild or nobody")
    if given.upkeep ~= nil then builds.check(given.upkeep) end
    return {
        intent = given.intent, aggressive = given.aggressive ~= false,
        mount = spell(given.mount), companion = spell(given.companion),
        recruitable_by = recruitable_by,
        upkeep = given.upkeep and {
            spec = given.upkeep.spec, quality = given.upkeep.quality, era = given.upkeep.era,
            item_level = given.upkeep.item_level, extras = given.upkeep.extras,
        },
    }
end

local function settle(entry, player, wanted, moved)
    local before, ai = entry.conduct, player:GetBotAI()
    if moved or not before or before.intent ~= wanted.intent then
        entry.setting_out = true
        -- It would otherwise walk back to where it was going before.
        if not (entry.fighting or entry.dead) then ai:Reset(true) end
    else
        wanted.companion = before.companion or wanted.companion
        entry.setting_out = entry.setting_out or wanted.mount ~= before.mount
    end
    -- Whether a visit is over is for realmctl to say.
    entry.post = wanted.intent ~= "dungeon" and entry.zone
    if wanted.intent == "paused" then walking.stop(entry) end
    conduct.assign(entry, wanted)
    conduct.tend(entry)
    -- It may have gained a level while nobody kept it up.
    if not before and player:GetFreeTalentPoints() > 0 then upkeep.note_level(entry) end
    return { who = world.who(entry, player), zone = entry.zone }
end

local function is_stand(stand)
    return travel.is_numbers(stand, 3) and stand[1] ^ 2 + stand[2] ^ 2 <= MAX_ASIDE_YARDS ^ 2
end

-- A group goes to the instance that its leader is bound to, which may be one that is cleared.
-- Only once, since the others may be inside when it comes a second time.
local function prepare_visit(entry, player, map)
    if not (entry.party and entry.party.leader == entry) then
        refuse("busy", "%s leads no party", entry.name)
    end
    if not parties.has_met(entry.party, player) then
        refuse("busy", "%s waits for its party", entry.name)
    end
    if not entry.party.unbound then player:UnbindInstance(map, NORMAL) end
    entry.party.unbound = true
end

local function arrive(op, entry, player, wanted, walks_on)
    local value = settle(entry, player, wanted, true)
    if walks_on then walking.go_to(entry, unpack(op.point, 2, 3)) end
    if entry.party then parties.tend(entry.party) end
    return value
end

local function move(op, entry, player, wanted)
    bots.require_idle(entry, player)
    if wanted.intent == "dungeon" then prepare_visit(entry, player, op.point[1]) end
    local has_landed, walks_on = travel.begin(entry, player, op)
    if not has_landed then return arrive(op, entry, player, wanted, true) end
    return landing.await(op, entry, has_landed, function(arrived)
        if walks_on and not walking.can_set_out(arrived) then
            refuse("failed", "%s finds no way on from where it landed", entry.name)
        end
        return arrive(op, entry, arrived, wanted, walks_on)
    end)
end

function operation.run(op)
    local wanted = read_conduct(op.conduct)
    expect(op.point == nil or travel.is_point(op.point), "`point` is [map, x, y, z]")
    expect(op.stand == nil or is_stand(op.stand), "`stand` is [dx, dy, facing], within 30 yards")
    travel.check(op.walk)
    local entry, player = bots.claim(op)
    bots.require_free_of_humans(entry)
    if op.point then return move(op, entry, player, wanted) end
    if entry.arriving then refuse("busy", "%s is in transit", entry.name) end
    return settle(entry, player, wanted, false)
end

return operation
end)

---------------------------------------------------------------------------------------------------
define("operations.discharge", function()
-- Takes a bot out of its queue, its dungeon or its battle.

local refuse = require("base.refusals").refuse
local bots = require("game.bots")
local world = require("game.world")
local posts = require("queues.posts")
local runner = require("wire.runner")

local present = world.present

local operation = {}

local function leave(entry, player)
    posts.shelter(entry, player)
    RealmctlFinderLeave(player)
    RealmctlBattlegroundLeave(player)
end

function operation.run(op)
    local entry, player = bots.claim(op)
    if not entry.enlisted then return end
    local post = posts.all[entry.guid]
    if op.unfit then posts.shun(entry.guid) end
    post.leaving = true
    posts.set_state(post, "spent")
    leave(entry, player)
    return runner.wait(op, function()
        if present[entry.guid] ~= entry then refuse("absent", "%s logged out", entry.name) end
        local outside = world.look(entry)
        if not outside or entry.in_instance then return end
        posts.release(entry, outside)
        return { who = world.who(entry, outside) }
    end, entry.name .. " did not come out")
end

return operation
end)

---------------------------------------------------------------------------------------------------
define("operations.dismiss", function()
-- Takes a bot out of the group that its team was summoned to, and home.

local refusals = require("base.refusals")
local bots = require("game.bots")
local conduct = require("game.conduct")
local summoned = require("game.summoned")
local travel = require("game.travel")
local world = require("game.world")

local expect, refuse = refusals.expect, refusals.refuse

local operation = {}

-- A reload of the script forgets whom it holds, and for which team.
local function was_summoned(op, entry, player)
    if entry.team then return entry.team.name == op.team end
    return summoned.is_with(player, op.human.guid)
end

function operation.run(op)
    summoned.check(op)
    expect(travel.is_point(op.point), "`point` is [map, x, y, z]")
    expect(op.stand == nil or travel.is_numbers(op.stand, 3), "`stand` is [dx, dy, facing]")
    local entry, player = bots.claim(op)
    if not was_summoned(op, entry, player) then return { who = world.who(entry, player) } end
    if entry.fighting or entry.arriving then
        refuse("busy", "%s is %s", entry.name, entry.fighting and "in combat" or "in transit")
    end
    player:RemoveFromGroup()
    summoned.release(entry, player)
    return summoned.carry(op, entry, player, op.point, function(arrived)
        conduct.tend(entry)
        return { who = world.who(entry, arrived) }
    end)
end

return operation
end)

---------------------------------------------------------------------------------------------------
define("operations.enlist", function()
-- Puts a bot in a battleground's queue, in the Dungeon Finder, or in a running dungeon's group.

local refusals = require("base.refusals")
local shapes = require("base.shapes")
local bots = require("game.bots")
local builds = require("game.builds")
local conduct = require("game.conduct")
local parties = require("game.parties")
local walking = require("game.walking")
local world = require("game.world")
local outfit = require("operations.outfit")
local posts = require("queues.posts")
local watch = require("queues.watch")
local runner = require("wire.runner")

local expect, refuse = refusals.expect, refusals.refuse
local is_id, is_integer, is_list = shapes.is_id, shapes.is_integer, shapes.is_list
local humans, present = world.humans, world.present

local operation = {}

local ROLES = { tank = 2, healer = 4, damage = 8 }
local MOST_DUNGEONS = 128

local function is_dungeon(id)
    return is_integer(id, 1, 0xFFFFFF)
end

local function check(op)
    expect(is_list(op.humans, is_id), "`humans` is a list of guids")
    if not watch.can_fill() then refuse("unsupported", "only mod-realmctl can queue a bot") end
    if op.build ~= nil then builds.check(op.build) end
    if op.upkeep ~= nil then builds.check(op.upkeep) end
    if op.battleground ~= nil then
        return expect(is_integer(op.battleground, 1, 255), "`battleground` is a battleground's id")
    end
    expect(ROLES[op.role], "`role` is tank, healer or damage")
    expect(is_list(op.dungeons, is_dungeon) and op.dungeons[1] and #op.dungeons <= MOST_DUNGEONS,
        "`dungeons` is a list of the Dungeon Finder's ids")
    expect(op.instead_of == nil or is_id(op.instead_of), "`instead_of` is a guid")
end

-- A crash or a party can have left it in a group, a queue or a dungeon.
local function is_clear(entry, player)
    if player:GetGroup() and not entry.in_instance then player:RemoveFromGroup() end
    RealmctlFinderLeave(player)
    RealmctlBattlegroundLeave(player)
    return world.look(entry) and not (entry.in_instance or entry.grouped or entry.arriving)
end

local function repair(op)
    local order = { target = op.target, build = op.build, apply = { "repair" } }
    local ok, problem = pcall(outfit.run, order)
    -- One that is busy goes as it is.
    if not (ok or refusals.is_refusal(problem)) then error(problem, 0) end
end

local function stand_by(op, entry)
    if entry.walk then walking.stop(entry) end
    entry.post = nil
    conduct.assign(entry,
        { intent = "rest", aggressive = false, recruitable_by = "anyone", upkeep = op.upkeep })
    conduct.tend(entry)
    -- In a battle it follows Playerbots' tactics, and no human.
    if op.battleground then conduct.assign(entry, nil) end
end

local function join_battleground(op, player)
    for _, guid in ipairs(op.humans) do
        if humans[guid] then RealmctlBattlegroundOpen(guid) end
    end
    RealmctlBattlegroundJoin(player, op.battleground)
    return true
end

local function take_seat(op, player)
    for _, guid in ipairs(op.humans) do
        local human = humans[guid] and GetPlayerByGUID(guid)
        local group = human and human:GetGroup()
        if group and group:IsLFGGroup() then
            local gone = op.instead_of
            local absent = gone and not present[gone] and GetPlayerGUID(gone)
            if absent and group:IsMember(absent) then group:RemoveMember(absent) end
            return RealmctlFinderSeat(player, ROLES[op.role], human)
        end
    end
end

local function join(op, entry, player)
    posts.shelter(entry, player)
    local post = posts.enlist(entry, player)
    post.role, post.dungeons, post.battleground = op.role, op.dungeons, op.battleground
    stand_by(op, entry)
    if op.battleground then return join_battleground(op, player) and post end
    if op.replaces then return take_seat(op, player) and post end
    return RealmctlFinderJoin(player, ROLES[op.role], op.dungeons) and post
end

local function give_up(op, entry, player)
    posts.release(entry, player)
    if op.replaces then refuse("busy", "the group has no place for %s now", entry.name) end
    refuse("failed", "the server did not let %s into the queue", entry.name)
end

function operation.run(op)
    check(op)
    local entry = bots.claim(op)
    bots.require_free_of_humans(entry)
    parties.leave(entry)
    local post
    return runner.wait(op, function()
        if present[entry.guid] ~= entry then refuse("absent", "%s logged out", entry.name) end
        local player = world.look(entry)
        if player and not post then
            bots.require_free_of_humans(entry)
            if not is_clear(entry, player) then return end
            if op.build then repair(op) end
            post = join(op, entry, player) or give_up(op, entry, player)
        end
        if player and post.state == "stuck" and not post.battle and op.battleground then
            give_up(op, entry, player)
        end
        if post and posts.all[entry.guid] ~= post then
            refuse("busy", "a human has invited %s", entry.name)
        end
        return post and post.state ~= "idle" and { who = world.who(entry, player) }
    end, entry.name .. " could not be freed for the queue")
end

return operation
end)

---------------------------------------------------------------------------------------------------
define("operations.erase", function()
-- Erases a character that is offline. It goes by guid, since the script can't check who that is.

local refuse = require("base.refusals").refuse
local text = require("base.text")
local bots = require("game.bots")
local dumps = require("game.dumps")
local logins = require("game.logins")
local world = require("game.world")

local loading, protected = world.loading, world.protected
local format = string.format

local operation = { lasting = true }

function operation.run(op)
    dumps.require_boot(op)
    local target = bots.target(op)
    local guid = target.guid
    if protected[text.fold(target.name)] then
        refuse("forbidden", "%s is protected", target.name)
    end
    if world.find(guid) or loading[guid] then
        refuse("present", "%s is in the world, or loading", target.name)
    end
    logins.bar(guid)
    RunCommand(format("character erase %d", guid))
end

return operation
end)

---------------------------------------------------------------------------------------------------
define("operations.global", function()
-- Calls one of ALE's functions for the operator.

local refuse = require("base.refusals").refuse
local methods = require("calls.methods")
local values = require("calls.values")
local link = require("wire.link")

local operation = {}

local STOPS_THE_BRIDGE = "it would remove the bridge's own hooks"
local CUTS_THE_LINK = "it would take the place of the bridge's own request"
local BARRED = {
    HttpRequest = "without a Lua callback it aborts the server",
    ClearServerEvents = STOPS_THE_BRIDGE, ClearPlayerEvents = STOPS_THE_BRIDGE,
    ClearGroupEvents = STOPS_THE_BRIDGE, ClearAllCreatureEvents = STOPS_THE_BRIDGE,
    ClearPacketEvents = STOPS_THE_BRIDGE,
    RealmctlHttpStart = CUTS_THE_LINK, RealmctlHttpOutcome = CUTS_THE_LINK,
}

function operation.run(op)
    local method = methods.find(op.method, _G, GetPlayerByGUID, "ALE")
    if BARRED[op.method] then refuse("forbidden", "%s: %s", op.method, BARRED[op.method]) end
    if method == ReloadALE then method = link.reload end
    return methods.result_of(method(values.arguments(op.args or {})))
end

return operation
end)

---------------------------------------------------------------------------------------------------
define("operations.guild", function()
-- Puts a bot in a guild, and takes it out of any other.

local refusals = require("base.refusals")
local bots = require("game.bots")
local guilds = require("game.guilds")

local expect, refuse = refusals.expect, refusals.refuse

local operation = {}

function operation.run(op)
    expect(type(op.guild) == "string", "`guild` is a guild's name")
    local entry, player = bots.claim(op)
    local guild = guilds.named(op)
    if entry.guild ~= guild:GetId() then
        guilds.leave(entry, player)
        guild:AddMember(player)
    end
    if player:GetGuildId() ~= guild:GetId() then
        refuse("failed", "the server did not let %s join %s", entry.name, op.guild)
    end
    return guilds.standing(entry, player)
end

return operation
end)

---------------------------------------------------------------------------------------------------
define("operations.guild_found", function()
-- Founds a guild, with a bot as its leader. ALE has no call for that; the console has.

local refusals = require("base.refusals")
local text = require("base.text")
local bots = require("game.bots")
local guilds = require("game.guilds")
local world = require("game.world")
local runner = require("wire.runner")

local expect, refuse = refusals.expect, refusals.refuse

local operation = {}

local MAX_NAME_BYTES = 96

local function is_guild_name(name)
    return type(name) == "string" and #name <= MAX_NAME_BYTES and name:find("[^ ]")
        and not (name:find(text.CONTROL) or name:find("[\"'\\|]"))
end

local function founded(entry, name)
    local guild, player = GetGuildByName(name), world.look(entry)
    if not (guild and player) then return nil end
    if entry.guild ~= guild:GetId() then refuse("present", "%s exists already", name) end
    return guilds.standing(entry, player)
end

function operation.run(op)
    expect(is_guild_name(op.guild), "`guild` is letters, digits and spaces")
    local entry, player = bots.claim(op)
    if GetGuildByName(op.guild) then return founded(entry, op.guild) end
    guilds.leave(entry, player)
    RunCommand(string.format('guild create %s "%s"', entry.name, op.guild))
    return runner.wait(op, function() return founded(entry, op.guild) end,
        "the server did not found " .. op.guild .. "; it may reserve that name")
end

return operation
end)

---------------------------------------------------------------------------------------------------
define("operations.guild_leave", function()
-- Takes a bot out of a guild that another of ours leads.

local refuse = require("base.refusals").refuse
local bots = require("game.bots")
local guilds = require("game.guilds")

local operation = {}

function operation.run(op)
    local entry, player = bots.claim(op)
    local guild, leader = guilds.led_by_ours(op)
    if leader == entry.guid then refuse("busy", "%s leads %s", entry.name, op.guild) end
    if entry.guild == guild:GetId() then guild:DeleteMember(player) end
    return guilds.standing(entry, player)
end

return operation
end)

---------------------------------------------------------------------------------------------------
define("operations.guild_rank", function()
-- Gives a bot its rank, in a guild that one of ours leads.

local refusals = require("base.refusals")
local is_integer = require("base.shapes").is_integer
local bots = require("game.bots")
local guilds = require("game.guilds")

local expect, refuse = refusals.expect, refusals.refuse

local operation = {}

local GUILD_MASTER, OFFICER, LAST_RANK = 0, 1, 9

-- The server leaves the old leader its rank, and only the console reaches one that is offline.
local function relieve(masters, successor)
    for _, master in ipairs(masters) do
        if master.guid ~= successor then
            RunCommand(string.format("guild rank %s %d", master.name, OFFICER))
        end
    end
end

function operation.run(op)
    expect(is_integer(op.rank, GUILD_MASTER, LAST_RANK), "`rank` is a whole number from 0 to 9")
    local entry, player = bots.claim(op)
    local guild, leader = guilds.led_by_ours(op)
    if entry.guild ~= guild:GetId() then refuse("busy", "%s is not in %s", entry.name, op.guild) end
    if leader == entry.guid and op.rank ~= GUILD_MASTER then
        refuse("busy", "%s leads %s", entry.name, op.guild)
    end
    guild:SetMemberRank(player, op.rank)
    if player:GetGuildRank() ~= op.rank then
        refuse("failed", "%s has no rank %d", op.guild, op.rank)
    end
    if op.rank == GUILD_MASTER then relieve(op.masters, entry.guid) end
    return guilds.standing(entry, player)
end

return operation
end)

---------------------------------------------------------------------------------------------------
define("operations.hooks", function()
-- Relays the further hooks that the operator chooses.

local clock = require("base.clock")
local listen = require("base.log").listen
local refusals = require("base.refusals")
local shapes = require("base.shapes")
local tables = require("base.tables")
local values = require("calls.values")
local outbox = require("wire.outbox")

local expect, refuse = refusals.expect, refusals.refuse
local is_id, is_list = shapes.is_id, shapes.is_list
local keys_of, pack, set_of = tables.keys_of, tables.pack, tables.set_of
local format = string.format

local operation = {}

local MAX_HOOKS, MAX_PER_SECOND, MAX_ARGUMENT_BYTES = 100, 100, 4096
local FAMILIES = {
    server = RegisterServerEvent, player = RegisterPlayerEvent, guild = RegisterGuildEvent,
    group = RegisterGroupEvent, bg = RegisterBGEvent, ticket = RegisterTicketEvent,
    all_creature = RegisterAllCreatureEvent,
}
-- For these player events, silence forbids the thing and `true` overrules every other script.
local DECISIVE = set_of({ 48, 49, 50, 55, 59, 60 })

local subscriptions = {} -- "family event": { pair = { family, event }, cancel = function }

local function subscribe(family, event)
    local second, count = 0, 0
    return listen(FAMILIES[family], event, function(...)
        if clock.now >= second + 1000 then second, count = clock.now, 0 end
        count = count + 1
        if count > MAX_PER_SECOND then return end
        local ok, args = pcall(values.encode, pack(...), MAX_ARGUMENT_BYTES)
        outbox.emit("hook", { family = family, event = event, args = ok and args or {} })
    end)
end

local function read_hooks(list)
    expect(is_list(list, is_list) and #list <= MAX_HOOKS, "`hooks` holds 100 pairs at most")
    local wanted = {}
    for _, pair in ipairs(list) do
        local family, event = pair[1], pair[2]
        expect(FAMILIES[family] and is_id(event), "a hook is [family, event id]; the families "
            .. "are server, player, guild, group, bg, ticket and all_creature")
        if family == "player" and DECISIVE[event] then
            refuse("forbidden", "player event %d can't be watched without deciding it", event)
        end
        wanted[format("%s %d", family, event)] = { family, event }
    end
    return wanted
end

local function keep_only(keys)
    for key, subscription in pairs(subscriptions) do
        if not keys[key] then
            subscription.cancel()
            subscriptions[key] = nil
        end
    end
end

function operation.run(op)
    local wanted, before = read_hooks(op.hooks), set_of(keys_of(subscriptions))
    for key, pair in pairs(wanted) do
        if not before[key] then
            local ok, cancel = pcall(subscribe, pair[1], pair[2])
            if not ok then
                keep_only(before)
                refuse("invalid", "this mod-ale has no %s event %d", pair[1], pair[2])
            end
            subscriptions[key] = { pair = pair, cancel = cancel }
        end
    end
    keep_only(wanted)
end

function operation.subscribed()
    local hooks = {}
    for _, subscription in pairs(subscriptions) do hooks[#hooks + 1] = subscription.pair end
    return hooks
end

return operation
end)

---------------------------------------------------------------------------------------------------
define("operations.login", function()
-- Logs a bot in, and answers once it is in the world.

local clock = require("base.clock")
local refuse = require("base.refusals").refuse
local bots = require("game.bots")
local logins = require("game.logins")
local travel = require("game.travel")
local world = require("game.world")
local runner = require("wire.runner")

local loading, present = world.loading, world.present

local operation = {}

local function login_result(target)
    local entry = target.arrived
    if not entry then return nil end
    bots.require_match(entry, target)
    if present[entry.guid] ~= entry then refuse("failed", "%s left again", entry.name) end
    local player = GetRandomPlayerbotMgr():GetPlayerBot(entry.guid)
    return player and player:GetBotAI() and { who = world.who(entry, player) }
end

function operation.run(op)
    bots.require_bindings()
    local target = bots.target(op)
    travel.check(op.walk)
    target.walk = op.walk
    local entry, earlier = world.find(target.guid), loading[target.guid]
    if entry then
        bots.require_match(entry, target)
        refuse("present", "%s is online", target.name)
    end
    if earlier and clock.now < (earlier.awaited_until or 0) then
        refuse("present", "%s is loading", target.name)
    end
    if logins.is_barred(target.guid) then refuse("forbidden", "%s is being erased", target.name) end
    target.awaited_until = clock.now + runner.WAIT_MS
    logins.watch(target)
    if RealmctlAnnounce then RealmctlAnnounce(target.guid) end
    GetRandomPlayerbotMgr():AddPlayerBot(GetPlayerGUID(target.guid), 0)
    return runner.wait(op, function() return login_result(target) end,
        target.name .. " did not enter the world; the worldserver's log may say why")
end

return operation
end)

---------------------------------------------------------------------------------------------------
define("operations.logout", function()
-- Logs a bot out.

local clock = require("base.clock")
local refuse = require("base.refusals").refuse
local bots = require("game.bots")
local comings = require("game.comings")
local world = require("game.world")

local loading, present = world.loading, world.present

local operation = {}

function operation.run(op)
    local guid = bots.target(op).guid
    if loading[guid] and not present[guid] and clock.now < (loading[guid].awaited_until or 0) then
        refuse("busy", "%s is loading", op.target.name)
    end
    local entry, player = bots.claim(op)
    if op.spare_grouped then
        bots.require_free_of_humans(entry)
        if entry.team then refuse("busy", "%s is summoned", entry.name) end
        if player:InBattleground() then refuse("busy", "%s is in a battleground", entry.name) end
    end
    if op.walk then comings.go_out(entry, player) end
    -- This frees the player: nothing may touch it afterwards.
    GetRandomPlayerbotMgr():LogoutPlayerBot(GetPlayerGUID(guid))
    if present[guid] then refuse("failed", "%s is still in the world", entry.name) end
end

return operation
end)

---------------------------------------------------------------------------------------------------
define("operations.outfit", function()
-- Brings a bot to its build, and repairs it. `basics` are class spells, weapon skills, bags,
-- supplies and a pet. Unless `fixed_level` is false, `repair` also lowers a level that is too high.

local expect = require("base.refusals").expect
local is_list = require("base.shapes").is_list
local tables = require("base.tables")
local bots = require("game.bots")
local builds = require("game.builds")
local conduct = require("game.conduct")
local era = require("game.era")
local gear = require("game.gear")
local kit = require("game.kit")
local sleep = require("game.sleep")
local training = require("game.training")
local upkeep = require("game.upkeep")
local world = require("game.world")

local set_of, unpack = tables.set_of, tables.unpack
local concat, format, max = table.concat, string.format, math.max

local operation = {}

local NO_XP_GAIN = 0x02000000
local TALENTS_FROM, MANA = 10, 0

local function factory(job)
    return CreatePlayerbotFactory(job.player, job.player:GetLevel(), job.build.quality or 0)
end

-- Mending costs the server milliseconds, so it is not tried again on a state that it has
-- already had its go at.
local function try_once(job, part, describe, mend)
    local tried, before = job.entry.tried, describe()
    if tried[part] == before then return false end
    mend()
    tried[part] = describe()
    return tried[part] ~= before
end

-- Each step returns whether it changed something.

local function set_level(job)
    local wanted, level = job.build.level, job.player:GetLevel()
    if not wanted or wanted == level then return false end
    job.levelled = job.apply.level
        or job.apply.repair and (level < wanted or job.build.fixed_level ~= false)
    if job.levelled then job.player:SetLevel(wanted) end
    return job.levelled
end

-- Every login clears the flag, so setting it is not worth reporting.
local function hold_xp(job)
    local player, fixed = job.player, job.build.fixed_level
    if fixed == false then player:RemovePlayerFlag(NO_XP_GAIN) end
    if not fixed then return false end
    player:SetPlayerFlag(NO_XP_GAIN)
    if not job.apply.repair or player:GetXP() == 0 then return false end
    player:SetLevel(player:GetLevel())
    return true
end

local function set_talents(job)
    local player, build = job.player, job.build
    if not build.spec or player:GetLevel() < TALENTS_FROM then return false end
    local function learn(afresh)
        training.learn_talents(player, factory(job), build.spec, afresh)
        conduct.reset_strategies(job.entry, job.ai)
    end
    local function is_wrong_tab()
        return build.tab ~= nil and player.GetMostPointsTalentTree ~= nil
            and player:GetMostPointsTalentTree() ~= build.tab
    end
    if job.apply.spec then
        learn(true)
        return true
    end
    if not (job.apply.repair or job.levelled) then return false end
    if player:GetFreeTalentPoints() == 0 and not is_wrong_tab() then return false end
    local function describe()
        local free = player:GetFreeTalentPoints()
        return format("%d %d %s", build.spec, free, tostring(is_wrong_tab()))
    end
    return try_once(job, "talents", describe, function() learn(is_wrong_tab()) end)
end

local function is_training(job)
    return job.apply.basics or job.apply.repair or job.levelled
end

local function raise_class_skills(job)
    if not is_training(job) then return false end
    local level, tried = job.player:GetLevel(), job.entry.tried
    if job.apply.basics or job.levelled or (tried.level or level) ~= level then
        era.raise_class_skills(job.player, factory(job), job.build.era)
        tried.abilities = nil
    end
    tried.level = level
    return false
end

-- After the professions, since a trainer's recipes depend on them.
local function learn_abilities(job)
    if not is_training(job) then return false end
    local function count() return training.count_spells(job.player) end
    return try_once(job, "abilities", count, function()
        era.visit_trainers(job.player, factory(job), job.build.era)
    end)
end

local function learn_spells(job)
    local player, learned = job.player, false
    for _, spell in ipairs(job.build.spells or {}) do
        if not player:HasSpell(spell) then
            player:LearnSpell(spell)
            learned = player:HasSpell(spell) or learned
        end
    end
    return learned
end

local function raise_skills(job)
    local player, raised, wanted = job.player, false, {}
    for _, skill in ipairs(job.build.skills or {}) do
        local id, step, value, limit = unpack(skill)
        wanted[id] = true
        local has, has_limit = player:GetPureSkillValue(id), player:GetPureMaxSkillValue(id)
        if has < value or has_limit < limit then
            training.set_skill(player, id, step, max(has, value), max(has_limit, limit))
            raised = player:GetPureSkillValue(id) > has
                or player:GetPureMaxSkillValue(id) > has_limit or raised
        end
    end
    return job.build.skills and training.drop_surplus_professions(player, wanted) or raised
end

local function clean_backpack(job)
    return job.apply.repair
        and kit.clean_backpack(job.player, set_of(job.build.keep_items or {}))
end

local function set_gear(job)
    local player = job.player
    if job.apply.basics then factory(job):InitBags(false) end
    if job.apply.gear then
        -- What was worn goes to the bags.
        gear.dress(player, job.build, function(maker) maker:InitEquipment(false, false) end)
        return true
    end
    if not job.apply.repair or kit.is_sound(player) then return false end
    local found = kit.inspect(player)
    local function describe() return player:GetLevel() .. ":" .. concat(found.bad, " ") end
    return try_once(job, "gear", describe, function()
        gear.dress(player, job.build, function(maker) kit.mend(player, maker, found) end)
        found = kit.inspect(player)
    end)
end

-- Enchants go with the gear, glyphs with the talents, and attunements with the level.
local function add_extras(job)
    local changed = job.changed
    return (job.apply.extras or changed.gear or changed.talents or changed.level)
        and gear.add_extras(job.player, job.build)
end

-- Last, because ammunition depends on the weapon, and a mount is added if none is known.
local function supply(job)
    if not job.apply.basics then return false end
    local maker = factory(job)
    era.teach_mounts(job.player, maker, job.build.era)
    upkeep.restock(job.player, maker)
    return true
end

-- New gear raises only the maximum, so the bot would start by sitting down to eat and drink.
local function refresh(job)
    local player = job.player
    if job.changed.gear and not job.entry.fighting then
        player:SetHealth(player:GetMaxHealth())
        player:SetPower(player:GetMaxPower(MANA), MANA)
    end
    return false
end

local STEPS = {
    { "level", set_level }, { "xp", hold_xp }, { "talents", set_talents },
    { "class skills", raise_class_skills }, { "spells", learn_spells }, { "skills", raise_skills },
    { "abilities", learn_abilities }, { "backpack", clean_backpack }, { "gear", set_gear },
    { "extras", add_extras }, { "basics", supply }, { "refresh", refresh },
}

function operation.run(op)
    builds.check(op.build)
    expect(is_list(op.apply or {}), "`apply` is a list")
    -- Nearly every check finds nothing, and waking a bot wakes the creatures around it.
    local only_checks = op.apply and #op.apply == 1 and op.apply[1] == "repair"
    local entry, player, ai = bots.claim(op, only_checks)
    local job = {
        entry = entry, player = player, ai = ai,
        build = op.build, apply = set_of(op.apply or {}), changed = {},
    }
    local value, class = { repaired = {} }, player:GetClass()
    if (op.build.class or class) ~= class then
        value.wrong_class = class
    else
        bots.require_free_of_humans(entry)
        -- The dead can't put anything on.
        if job.apply.repair or entry.dead then bots.require_idle(entry, player) end
        gear.require_calls(player, op.build)
        entry.tried = entry.tried or {}
        for _, step in ipairs(STEPS) do
            if step[2](job) then
                job.changed[step[1]], value.repaired[#value.repaired + 1] = true, step[1]
            end
        end
        -- A level that was set here has had all that the build wants for it.
        if job.levelled then entry.growing = false end
        if #value.repaired > 0 then
            sleep.wake(entry)
            player:SaveToDB()
        end
    end
    value.who = world.who(entry, player)
    return value
end

return operation
end)

---------------------------------------------------------------------------------------------------
define("operations.part", function()
-- Lets a bot go from its party. It is also for what a crash has left of one: a group of bots, a
-- bot inside a dungeon, a bind to that dungeon.

local refusals = require("base.refusals")
local shapes = require("base.shapes")
local bots = require("game.bots")
local conduct = require("game.conduct")
local landing = require("game.landing")
local parties = require("game.parties")
local sight = require("game.sight")
local travel = require("game.travel")
local world = require("game.world")
local runner = require("wire.runner")

local expect, refuse = refusals.expect, refusals.refuse
local present = world.present

local operation = {}

local NORMAL = 0

local function require_no_other_company(entry, player)
    bots.require_free_of_humans(entry)
    local group = player:GetGroup()
    if entry.deserted_at or group and (group:IsLFGGroup() or group:IsBGGroup()) then
        refuse("busy", "%s is kept for a human", entry.name)
    end
    if entry.arriving then refuse("busy", "%s is in transit", entry.name) end
end

-- It can't wait for a human to look away: without its group the core throws it out in a minute.
local function way_out(exits)
    for _, point in ipairs(exits) do
        if not sight.watcher(point[1], point[2], point[3]) then return point end
    end
    return exits[1]
end

local function bring_out(op, entry, player)
    if entry.dead then player:ResurrectPlayer(1, false) end
    local has_landed = landing.begin(player, way_out(op.exits))
        or refuse("failed", "the server refused to bring %s out", entry.name)
    return runner.wait(op, function()
        if present[entry.guid] ~= entry then refuse("absent", "%s logged out", entry.name) end
        local outside = GetPlayerByGUID(entry.guid)
        if not (outside and has_landed(outside)) then return end
        outside:UnbindInstance(op.dungeon, NORMAL)
        return { who = world.who(entry, outside), brought_out = true }
    end, entry.name .. " did not come out")
end

function operation.run(op)
    expect(op.dungeon == nil or shapes.is_integer(op.dungeon, 0, 65535)
        and shapes.is_list(op.exits, travel.is_point) and op.exits[1],
        "`dungeon` is a map, and needs `exits`, a list of [map, x, y, z]")
    local entry, player, ai = bots.claim(op)
    require_no_other_company(entry, player)
    parties.leave(entry)
    if player:GetGroup() then
        player:RemoveFromGroup()
        conduct.look_again(entry)
    end
    ai:SetMaster()
    if entry.in_instance and entry.map == op.dungeon then return bring_out(op, entry, player) end
    if op.dungeon then player:UnbindInstance(op.dungeon, NORMAL) end
    return { who = world.who(entry, player) }
end

return operation
end)

---------------------------------------------------------------------------------------------------
define("operations.party", function()
-- Puts bots in a group, in which the others come to the first and follow it.

local refusals = require("base.refusals")
local shapes = require("base.shapes")
local bots = require("game.bots")
local parties = require("game.parties")
local travel = require("game.travel")

local expect, refuse = refusals.expect, refusals.refuse

local operation = {}

local MAX_MEMBERS, MAX_LASTS_S = 5, 86400

local function claim_all(targets)
    local entries, players, listed = {}, {}, {}
    for place, target in ipairs(targets) do
        local entry, player = bots.claim({ target = target })
        expect(not listed[entry], "`members` has one bot twice")
        if entry.grouped or entry.party then refuse("busy", "%s is in a group", entry.name) end
        if entry.in_instance then refuse("busy", "%s is in an instance", entry.name) end
        -- Joining a group would throw away a human's invitation.
        if player:GetGroupInvite() then refuse("busy", "%s has been invited", entry.name) end
        entries[place], players[place], listed[entry] = entry, player, true
        expect(player:GetTeam() == players[1]:GetTeam(), "`members` are of one faction")
    end
    return entries, players
end

function operation.run(op)
    local targets = op.members
    expect(type(targets) == "table" and #targets >= 2 and #targets <= MAX_MEMBERS,
        "`members` has 2 to 5 targets")
    expect(shapes.is_integer(op.lasts_s, 0, MAX_LASTS_S), "`lasts_s` is up to a day, in seconds")
    travel.check(op.walk)
    local entries, players = claim_all(targets)
    local group = players[1]:GroupCreate(players[2])
        or refuse("failed", "the server made no group for %s", entries[1].name)
    for place = 3, #players do
        if not group:AddMember(players[place]) then
            group:Disband()
            refuse("failed", "the server kept %s out of the group", entries[place].name)
        end
    end
    parties.found(entries, op.walk, op.lasts_s * 1000)
end

return operation
end)

---------------------------------------------------------------------------------------------------
define("operations.player", function()
-- Calls a player's method for the operator.

local methods = require("calls.methods")
local sleep = require("game.sleep")
local world = require("game.world")

local operation = {}

function operation.run(op)
    return methods.call(op, sleep.attend(world.named(op.player)))
end

return operation
end)

---------------------------------------------------------------------------------------------------
define("operations.playerbotAI", function()
-- Calls a method of a bot's AI for the operator.

local refuse = require("base.refusals").refuse
local methods = require("calls.methods")
local bots = require("game.bots")
local sleep = require("game.sleep")
local world = require("game.world")

local operation = {}

function operation.run(op)
    bots.require_bindings()
    local ai = sleep.attend(world.named(op.player)):GetBotAI()
        or refuse("invalid", "%s is no bot", op.player)
    return methods.call(op, ai)
end

return operation
end)

---------------------------------------------------------------------------------------------------
define("operations.protect", function()
-- Replaces the list of characters with plot armor.

local refusals = require("base.refusals")
local is_list = require("base.shapes").is_list
local text = require("base.text")
local armor = require("game.armor")

local expect, refuse = refusals.expect, refusals.refuse

local operation = {}

local MAX_NAMES = 5000

function operation.run(op)
    expect(is_list(op.names, text.is_name) and #op.names <= MAX_NAMES,
        "`names` is a list of 5,000 character names at most")
    if not armor.works and #op.names > 0 then
        refuse("unsupported", "this mod-ale has no damage hooks; update it")
    end
    armor.protect(op.names)
    local problem = armor.save(op.names)
    if problem then refuse("failed", "armor holds only until a restart: %s", problem) end
end

return operation
end)

---------------------------------------------------------------------------------------------------
define("operations.raw", function()
-- Runs the operator's own Lua, for a bounded time.

local clock = require("base.clock")
local refusals = require("base.refusals")
local settings = require("base.settings")
local tables = require("base.tables")
local methods = require("calls.methods")
local values = require("calls.values")

local expect, refuse = refusals.expect, refusals.refuse
local pack, unpack = tables.pack, tables.unpack

local operation = {}

local MAX_RAW_MS, MAX_RAW_STEPS, STEPS_PER_CHECK = 250, 5000000, 1000

-- A single native call can't be interrupted, nor can a coroutine outside LuaJIT.
local function run_bounded(chunk, arguments)
    local steps, deadline = 0, clock.read() + MAX_RAW_MS
    local hook, mask, count = debug.gethook()
    local function check()
        steps = steps + STEPS_PER_CHECK
        if steps < MAX_RAW_STEPS and clock.read() < deadline then return end
        -- From here on every step fails, so that a `pcall` in a loop can't carry on.
        debug.sethook(check, "", 1)
        local running = debug.getinfo(2, "f").func
        if running ~= run_bounded and running ~= pack then error("it ran for too long", 0) end
    end
    -- Compiled code calls no hook.
    if jit then jit.off(chunk, true) end
    debug.sethook(check, "", STEPS_PER_CHECK)
    local outcome = pack(pcall(chunk, unpack(arguments, 1, arguments.n)))
    debug.sethook()
    if type(hook) == "function" then debug.sethook(hook, mask, count) end
    return outcome
end

function operation.run(op)
    if not settings.allows_raw() then
        refuse("forbidden", "raw Lua is off; set AzerothAI.AllowRaw = 1 in worldserver.conf")
    end
    expect(type(op.source) == "string" and op.source:byte() ~= 27, "`source` is Lua source")
    local chunk, problem = (loadstring or load)(op.source, "=raw")
    expect(chunk, problem)
    local outcome = run_bounded(chunk, pack(values.arguments(op.args or {})))
    if not outcome[1] then refuse("failed", "%s", tostring(outcome[2])) end
    return methods.result_of(unpack(outcome, 2, outcome.n))
end

return operation
end)

---------------------------------------------------------------------------------------------------
define("operations.rejoin", function()
-- Puts a restored character back in its guild. It is offline, which only the console allows.

local expect = require("base.refusals").expect
local is_integer = require("base.shapes").is_integer
local text = require("base.text")
local dumps = require("game.dumps")

local format = string.format

local operation = {}

local OFFICER, LOWEST = 1, 9

function operation.run(op)
    dumps.require_boot(op)
    expect(text.is_name(op.name) and (op.stand_in == nil or text.is_name(op.stand_in)),
        "`name` and `stand_in` are letters only")
    expect(type(op.guild) == "string" and op.guild:find('^[^"\\|]+$')
        and not op.guild:find(text.CONTROL), "`guild` is a guild's name")
    expect(is_integer(op.rank, 0, LOWEST), "`rank` is from 0 to 9")
    RunCommand(format('guild invite %s "%s"', op.name, op.guild))
    RunCommand(format("guild rank %s %d", op.name, op.rank))
    -- Whoever has led meanwhile would keep the leader's rank.
    if op.stand_in then RunCommand(format("guild rank %s %d", op.stand_in, OFFICER)) end
end

return operation
end)

---------------------------------------------------------------------------------------------------
define("operations.reload", function()
-- Reloads ALE once the link is quiet.

local link = require("wire.link")

return { run = link.reload }
end)

---------------------------------------------------------------------------------------------------
define("operations.restore", function()
-- Makes a character from the dump that was uploaded.

local expect = require("base.refusals").expect
local is_integer = require("base.shapes").is_integer
local text = require("base.text")
local dumps = require("game.dumps")
local uploads = require("game.uploads")

local operation = { lasting = true }

function operation.run(op)
    dumps.require_boot(op)
    -- An adopted character's account can have any name, but not one that ends the argument.
    expect(text.is_name(op.name) and type(op.account) == "string"
        and op.account:find("^[!-{}~\128-\255]+$"), "it needs a name, and an account's name")
    expect(is_integer(op.parts, 1, uploads.MAX_PARTS), "`parts` is how many the dump has")
    local dump = uploads.take(op.dump, op.parts)
    expect(dump:find("^INSERT INTO `characters` "), "the dump starts with its character")
    dumps.load(op, dump)
end

return operation
end)

---------------------------------------------------------------------------------------------------
define("operations.resurrect", function()
-- Raises a protected character.

local refusals = require("base.refusals")
local text = require("base.text")
local world = require("game.world")

local expect, refuse = refusals.expect, refusals.refuse
local protected = world.protected

local operation = {}

function operation.run(op)
    expect(text.is_name(op.name), "`name` is a character's name")
    if not protected[text.fold(op.name)] then
        refuse("forbidden", "%s is not protected", op.name)
    end
    local player = world.named(op.name)
    if not player:IsAlive() then player:ResurrectPlayer(1, false) end
    if not player:IsAlive() then refuse("failed", "another script keeps %s dead", op.name) end
    return { who = world.who(world.find(player:GetGUIDLow()), player) }
end

return operation
end)

---------------------------------------------------------------------------------------------------
define("operations.save", function()
-- Saves a bot, so that its rows can be backed up. The write is queued; its row shows when.

local bots = require("game.bots")

local operation = {}

function operation.run(op)
    local _, player = bots.claim(op)
    player:SaveToDB()
    return { at = os.time() }
end

return operation
end)

---------------------------------------------------------------------------------------------------
define("operations.snapshot", function()
-- Sends everyone in the world again.

local outbox = require("wire.outbox")

return { run = outbox.start_snapshot }
end)

---------------------------------------------------------------------------------------------------
define("operations.speak", function()
-- Has a bot say, whisper or emote, or speak to the humans of its group or guild.

local refusals = require("base.refusals")
local text = require("base.text")
local bots = require("game.bots")
local channels = require("game.channels")
local world = require("game.world")

local expect, refuse = refusals.expect, refusals.refuse

local operation = {}

local MAX_SPEECH_BYTES = 255
local UNIVERSAL = 0

-- The core looks for commands only in a client's packets, but other scripts look for their
-- prefixes in all chat. A bar starts one of the client's links or colours.
local function speakable(words)
    words = text.valid_utf8(words:sub(1, 4 * MAX_SPEECH_BYTES)):gsub(text.CONTROL, " ")
    words = words:gsub("[|\\]", " "):gsub("^[ .!#/@$%%&+=~;:,?-]+", "")
    return (text.shorten(words, MAX_SPEECH_BYTES):gsub(" +$", ""))
end

local function is_human(player)
    return not (player:IsBot() or player:GetBotAI())
end

-- Playerbots takes every whisper to a character with an AI for a command, whatever it says.
local function listener(name)
    local player = world.named(name)
    if not is_human(player) then
        refuse("forbidden", "%s would take a whisper for a bot command", name)
    end
    return player
end

local function tell_humans(player, kind, words, members)
    local readers = channels.filter(members, is_human)
    if not readers[1] then refuse("absent", "no human is there to read it") end
    channels.show(player, kind, words, readers)
end

local function group_of(player)
    local group = player:GetGroup()
    return group and not group:IsBGGroup() and group or refuse("absent", "it is in no party")
end

local function tell_raid(player, words)
    local group = group_of(player)
    local kind = group:IsRaidGroup() and channels.RAID or channels.PARTY
    tell_humans(player, kind, words, group:GetMembers())
end

local function tell_party(player, words)
    local five = channels.party_of(player, group_of(player))
    if not channels.filter(five, is_human)[1] then return tell_raid(player, words) end
    tell_humans(player, channels.PARTY, words, five)
end

local function tell_guild(player, words)
    local guild = player:GetGuild() or refuse("absent", "it is in no guild")
    tell_humans(player, channels.GUILD, words, guild:GetMembers())
end

local function say(player, words)
    channels.hush()
    player:Say(words, UNIVERSAL)
end

local MODES = {
    say = say, party = tell_party, raid = tell_raid, guild = tell_guild,
    emote = function(player, words) player:TextEmote(words) end,
    whisper = function(player, words, to) player:Whisper(words, UNIVERSAL, listener(to)) end,
}

function operation.run(op)
    expect(MODES[op.mode], "`mode` is say, whisper, emote, party, raid or guild")
    local words = type(op.text) == "string" and speakable(op.text) or ""
    expect(words ~= "", "`text` has nothing to say")
    local entry, player = bots.claim(op)
    MODES[op.mode](player, words, op.to)
    return { who = world.who(entry, player), text = words }
end

return operation
end)

---------------------------------------------------------------------------------------------------
define("operations.summon", function()
-- Puts a bot in a human's group, and brings it to their side.

local refusals = require("base.refusals")
local is_integer = require("base.shapes").is_integer
local text = require("base.text")
local bots = require("game.bots")
local conduct = require("game.conduct")
local parties = require("game.parties")
local summoned = require("game.summoned")
local walking = require("game.walking")
local world = require("game.world")
local direct = require("operations.direct")

local expect, refuse = refusals.expect, refusals.refuse

local operation = {}

local RAID_SIZE = 40
-- A sunflower's spiral: everyone has the same room, and forty stand within eleven yards.
local NEAREST_YARDS, SPACING_YARDS, GOLDEN_ANGLE = 3, 1.2, 2.39996

local function find_human(op, bot)
    local name, entry = op.human.name, world.humans[op.human.guid]
    if not (entry and entry.key == text.fold(name)) then refuse("absent", "%s is offline", name) end
    local human = world.look(entry) or refuse("busy", "%s is between maps", name)
    local group = human:GetGroup()
    if human:GetTeam() ~= bot:GetTeam() then
        refuse("failed", "%s is of the other faction", name)
    elseif human:InBattleground() or group and (group:IsBGGroup() or group:IsLFGGroup()) then
        refuse("failed", "%s is in a battleground's or the Dungeon Finder's group", name)
    end
    local occupation = entry.dead and "dead" or entry.fighting and "in combat"
        or (entry.in_transit or human:IsFlying()) and "in the air"
    if occupation then refuse("busy", "%s is %s", name, occupation) end
    return human
end

local function make_free(entry, player, group)
    if entry.with_human or entry.team then
        refuse("failed", "%s is in another player's group", entry.name)
    elseif player:InBattleground() then
        refuse("failed", "%s is in a battleground", entry.name)
    elseif group and group:GetMembersCount() >= RAID_SIZE then
        refuse("failed", "the raid is full")
    end
    parties.leave(entry)
    walking.stop(entry)
    player:RemoveFromGroup()
end

local function join(op, entry, player, human)
    local group = human:GetGroup()
    make_free(entry, player, group)
    direct.run({ target = op.target, conduct = op.conduct })
    if group then
        if group:IsFull() then group:ConvertToRaid() end
        group:AddMember(player)
    else
        human:GroupCreate(player)
    end
    if not summoned.is_with(player, op.human.guid) then
        refuse("failed", "the server did not let %s join the group", entry.name)
    end
    -- Or Playerbots would, and have each of them whisper a greeting.
    player:GetBotAI():SetMaster(human)
end

function operation.run(op)
    summoned.check(op)
    expect(is_integer(op.place, 0, RAID_SIZE), "`place` is a whole number from 0 to 40")
    local entry, player = bots.claim(op)
    if entry.arriving then refuse("busy", "%s is in transit", entry.name) end
    local human = find_human(op, player)
    if not summoned.is_with(player, op.human.guid) then join(op, entry, player, human) end
    local group = human:GetGroup()
    if op.raid and not group:IsRaidGroup() then group:ConvertToRaid() end
    summoned.hold(entry, player, op)

    local yards, angle = NEAREST_YARDS + SPACING_YARDS * op.place ^ 0.5, GOLDEN_ANGLE * op.place
    local point = { human:GetMapId(), human:GetRelativePoint(yards, angle % (2 * math.pi)) }
    local instance = human:GetInstanceId()
    return summoned.carry(op, entry, player, point, function(arrived)
        if arrived:GetInstanceId() ~= instance then
            refuse("failed", "%s is bound to another instance of that place", entry.name)
        end
        conduct.tend(entry)
        return { who = world.who(entry, arrived) }
    end)
end

return operation
end)

---------------------------------------------------------------------------------------------------
define("operations.upload", function()
-- Takes one part of the dump for a `restore`.

local expect = require("base.refusals").expect
local is_integer = require("base.shapes").is_integer
local uploads = require("game.uploads")

local operation = {}

function operation.run(op)
    expect(type(op.dump) == "string" and is_integer(op.part, 1, uploads.MAX_PARTS)
        and type(op.lines) == "string", "it needs the dump's id, the part's number and its lines")
    uploads.add(op.dump, op.part, op.lines)
end

return operation
end)

---------------------------------------------------------------------------------------------------
define("operations.voices", function()
-- Says for which bots realmctl will answer humans, for a while.

local expect = require("base.refusals").expect
local shapes = require("base.shapes")
local company = require("game.company")
local voices = require("game.voices")

local is_id, is_list = shapes.is_id, shapes.is_list

local operation = {}

local MAX_LEASE_MS, MAX_PAIRS = 300000, 200

local function is_pair(value)
    return is_list(value, is_id) and #value == 2
end

local function are_pairs(value)
    return is_list(value, is_pair) and #value <= MAX_PAIRS
end

function operation.run(op)
    expect(is_id(op.lease_ms) and op.lease_ms <= MAX_LEASE_MS, "`lease_ms` is 5 minutes at most")
    expect(is_list(op.guids, is_id), "`guids` is a list of guids")
    expect(are_pairs(op.friends) and are_pairs(op.grudges),
        "`friends` and `grudges` are lists of 200 pairs of guids at most")
    voices.grant(op)
    company.review(op.roll_call)
end

return operation
end)

---------------------------------------------------------------------------------------------------
define("queues.battles", function()
-- Battlegrounds: the humans who wait or fight, and our bots on their way in.

local clock = require("base.clock")
local world = require("game.world")
local posts = require("queues.posts")
local waits = require("queues.waits")

local humans = world.humans
local max, min = math.max, math.min

local battles = {}

local SIDES = { [0] = "alliance", [1] = "horde" }
local JOIN_MS, REMIND_MS, ENTER_MS = 5000, 4000, 30000

local function add_battle(call, battle)
    call.battles[#call.battles + 1] = battle.id
    local taken = { alliance = battle.alliance, horde = battle.horde }
    for _, post in pairs(posts.all) do
        local holds = post.state == "proposed" or post.state == "inside"
        if holds and post.battle == battle.id and post.side then
            taken[post.side] = taken[post.side] - 1
        end
    end
    for side, count in pairs(taken) do
        call.room[side] = call.room[side] + max(battle.size - max(count, 0), 0)
    end
end

local function add_human(call, guid, status, since, counted)
    call.humans[#call.humans + 1] = guid
    local battle, side = status.battle, SIDES[status.side]
    if battle and not counted[battle.id .. " battle"] then
        counted[battle.id .. " battle"] = true
        add_battle(call, battle)
    end
    for _, member in ipairs(battle and {} or status.party) do
        if not counted[member] then call.waiting[side] = call.waiting[side] + 1 end
        counted[member] = true
    end
    if since then call.since = call.since == 0 and since or min(call.since, since) end
end

-- One for each bracket. `guids` are the humans', in order.
function battles.calls(guids)
    local calls, by_bracket, counted = {}, {}, {}
    for _, guid in ipairs(guids) do
        local status, since = RealmctlBattlegroundStatus(guid), nil
        local state = status and status.state or "over"
        if state == "queued" or state == "invited" then
            since = waits.note("battleground", humans[guid], { battleground = status.type })
        else
            waits.finish("battleground", humans[guid], state == "inside")
        end
        if state ~= "over" then
            local bracket = status.type .. " " .. status.low
            if not by_bracket[bracket] then
                calls[#calls + 1] = {
                    humans = {}, battleground = status.type, low = status.low, high = status.high,
                    size = status.size, battles = {}, since = 0,
                    waiting = { alliance = 0, horde = 0 }, room = { alliance = 0, horde = 0 },
                }
                by_bracket[bracket] = calls[#calls]
            end
            add_human(by_bracket[bracket], guid, status, since, counted)
        end
    end
    return calls
end

local function state_when_invited(post, player)
    local waited_ms = post.state == "proposed" and clock.now - post.began or 0
    if player and waited_ms >= (post.remind_after or REMIND_MS) then
        post.remind_after = waited_ms + REMIND_MS
        player:GetBotAI():DoSpecificAction("bg status check", true)
    end
    return waited_ms < ENTER_MS and "proposed" or "stuck"
end

-- `player` is nil while it is between maps.
function battles.state_of(post, player)
    local entry = post.entry
    local status = RealmctlBattlegroundStatus(entry.guid)
    if not status then
        if post.state == "idle" and clock.now < post.began + JOIN_MS then return "idle" end
        -- Playerbots takes it out as soon as the battle is over.
        return post.state == "inside" and "spent" or "stuck"
    end
    post.battle, post.side = status.battle and status.battle.id, SIDES[status.side]
    if status.state == "over" then return "spent" end
    if status.state ~= "inside" then
        if player then posts.shelter(entry, player) end
        return status.state == "queued" and "queued" or state_when_invited(post, player)
    end
    if player and entry.in_instance then
        posts.expose(entry)
        -- Only now does Playerbots give it the tactics of this battleground.
        if not post.arrived then player:GetBotAI():ResetStrategies() end
        post.arrived = true
    end
    return "inside"
end

return battles
end)

---------------------------------------------------------------------------------------------------
define("queues.dungeons", function()
-- The Dungeon Finder: the humans in it, and our bots on their way through it.

local clock = require("base.clock")
local world = require("game.world")
local posts = require("queues.posts")
local waits = require("queues.waits")

local humans = world.humans

local dungeons = {}

local NON_COMBAT = 1
local FACTIONS = { [0] = "alliance", [1] = "horde" }
local STATES = { queued = "queued", proposed = "proposed", dungeon = "running" }
local LOST_YARDS = 150
-- How long it is left to come by itself, and when it is given up: before it has arrived, and after.
local FETCH_MS, GIVE_UP_MS = { 3000, 20000 }, { 20000, 60000 }
local FETCH_EVERY_MS = 4000

local function humans_among(members)
    local found = {}
    for _, member in ipairs(members) do
        if humans[member.guid] then found[#found + 1] = member.guid end
    end
    return found
end

local function faction_of(entry)
    local player = not entry.faction and GetPlayerByGUID(entry.guid)
    if player then entry.faction = FACTIONS[player:GetTeam()] end
    return entry.faction
end

local function describe(entry, status, since)
    local call = {
        humans = humans_among(status.members), faction = faction_of(entry), name = status.name,
        state = STATES[status.state] or "inside", members = {}, roles = {},
        dungeons = status.dungeons, since = since, matched = status.group ~= nil, avoids = {},
    }
    for place, member in ipairs(status.members) do
        call.members[place], call.roles[place] = member.guid, member.roles
    end
    return call
end

local function note_ignores(call, earlier)
    for _, other in ipairs(earlier) do
        for _, stranger in ipairs(other.state == "queued" and other.humans or {}) do
            for _, guid in ipairs(call.humans) do
                if RealmctlFinderIgnores(guid, stranger) then
                    call.avoids[#call.avoids + 1] = stranger
                end
            end
        end
    end
end

-- One for each group. `guids` are the humans', in order.
function dungeons.calls(guids)
    local calls, told = {}, {}
    for _, guid in ipairs(guids) do
        local entry, status, since = humans[guid], RealmctlFinderStatus(guid), 0
        if status and (status.state == "queued" or status.state == "proposed") then
            since = waits.note("dungeon", entry, { text = status.name })
        else
            waits.finish("dungeon", entry, status ~= nil and status.state == "dungeon")
        end
        if status and not told[guid] and faction_of(entry) then
            local call = describe(entry, status, since)
            for _, human in ipairs(call.humans) do told[human] = true end
            if call.state == "queued" then note_ignores(call, calls) end
            calls[#calls + 1] = call
        end
    end
    return calls
end

-- A living human of the group who is in its dungeon.
local function guide_in(status)
    local dungeon = status.dungeons[1]
    for _, guid in ipairs(dungeon and humans_among(status.members) or {}) do
        local human = GetPlayerByGUID(guid)
        if human and human:GetMapId() == dungeon.map and human:IsAlive() then return human end
    end
end

-- One that a human has told to stay behind is not lost.
local function is_lost(player, guide)
    if player:GetInstanceId() ~= guide:GetInstanceId() then return true end
    return not (world.is_near(player, guide:GetMapId(), guide:GetX(), guide:GetY(), LOST_YARDS)
        or player:IsInCombat() or guide:IsInCombat())
        and player:GetBotAI():HasStrategy("follow", NON_COMBAT)
end

-- Returns false once it is given up.
local function keep_with(post, player, guide)
    if not (guide and is_lost(player, guide)) then
        post.lost_at = nil
        return true
    end
    post.lost_at = post.lost_at or clock.now
    local stage, lost_ms = post.arrived and 2 or 1, clock.now - post.lost_at
    if lost_ms >= FETCH_MS[stage] and clock.now >= (post.fetch_at or 0) then
        post.fetch_at = clock.now + FETCH_EVERY_MS
        posts.shelter(post.entry, player)
        RealmctlFinderTeleport(player, guide)
    end
    return lost_ms < GIVE_UP_MS[stage]
end

-- The game draws the leader by lot, and a bot would never queue again or mark a target.
local function hand_over_lead(player, human)
    local group = player:GetGroup()
    if group and group:IsLeader(player:GetGUID()) then group:SetLeader(GetPlayerGUID(human)) end
end

local function state_in_group(post, player, status)
    post.human = humans_among(status.members)[1]
    if not (post.human and player) then return post.human and "inside" or "spent" end
    posts.expose(post.entry)
    post.arrived = post.arrived or post.entry.in_instance
    hand_over_lead(player, post.human)
    return keep_with(post, player, guide_in(status)) and "inside" or "stuck"
end

-- `player` is nil while it is between maps.
function dungeons.state_of(post, player)
    local status = RealmctlFinderStatus(post.entry.guid)
    post.human = nil
    if not status then return "stuck" end
    if status.group then return state_in_group(post, player, status) end
    if player then posts.shelter(post.entry, player) end
    return status.state
end

return dungeons
end)

---------------------------------------------------------------------------------------------------
define("queues.posts", function()
-- The bots that a queue holds: those logged in for one, and those put in one.

local clock = require("base.clock")
local conduct = require("game.conduct")
local world = require("game.world")
local outbox = require("wire.outbox")

local loading, present = world.loading, world.present

-- guid: { entry, lent, state, since, began }, and while it is enlisted what realmctl ordered:
-- `role` and `dungeons`, or `battleground`.
local all = {}
local unfit = {} -- guid: until when
local called = {} -- guid: the target of a login for a queue

local posts = { all = all, unfit = unfit }

local UNFIT_MS = 300000
local KEPT = { "lent", "state", "since", "role", "dungeons", "battleground", "battle", "arrived" }

function posts.set_state(post, state)
    if post.state ~= state then post.state, post.since, post.began = state, os.time(), clock.now end
end

local function open(entry, lent)
    local post = { entry = entry, lent = lent }
    posts.set_state(post, "idle")
    all[entry.guid], entry.serving = post, true
    return post
end

function posts.call_up(target)
    called[target.guid] = target
end

function posts.enlist(entry, player)
    local post = open(entry, all[entry.guid] and all[entry.guid].lent)
    entry.enlisted = true
    outbox.tell("enlisted", entry, player)
    return post
end

-- One that is dead or fighting turns the game's offer down.
function posts.shelter(entry, player)
    if not player:IsAlive() then player:ResurrectPlayer(1, false) end
    RealmctlShelter(player, true)
    entry.sheltered = true
end

function posts.expose(entry)
    if entry.sheltered then RealmctlShelter(entry.guid, false) end
    entry.sheltered = false
end

-- It is itself again, and realmctl gives it something to do.
function posts.release(entry, player)
    local post, ai = all[entry.guid], player:GetBotAI()
    posts.expose(entry)
    all[entry.guid], entry.serving, entry.enlisted = nil, false, false
    if post and post.lent then open(entry, true) end
    if not entry.with_human then
        conduct.assign(entry, nil)
        entry.escorting, entry.deserted_at = false, nil
        ai:SetMaster()
        ai:ResetStrategies()
    end
    outbox.tell("unsettled", entry, player)
end

function posts.shun(guid)
    unfit[guid] = clock.now + UNFIT_MS
end

-- Takes in those who have logged in, and forgets those who have left.
function posts.muster()
    for guid, post in pairs(all) do
        if present[guid] ~= post.entry then all[guid] = nil end
    end
    for guid, target in pairs(called) do
        local entry = target.arrived
        if entry or loading[guid] ~= target then called[guid] = nil end
        if entry and entry.ours and present[guid] == entry then
            local post = all[guid] or open(entry)
            post.lent = true
            outbox.tell("enlisted", entry)
        end
    end
    for guid, ends_at in pairs(unfit) do
        if clock.now > ends_at then unfit[guid] = nil end
    end
end

function posts.pack()
    local saved = {}
    for guid, post in pairs(all) do
        local fields = { guid = guid, enlisted = post.entry.enlisted }
        for _, name in ipairs(KEPT) do fields[name] = post[name] end
        saved[#saved + 1] = fields
    end
    for guid in pairs(called) do saved[#saved + 1] = { guid = guid, called = true } end
    return saved
end

function posts.unpack(saved)
    for _, fields in ipairs(saved or {}) do
        local entry = present[fields.guid]
        if fields.called then
            called[fields.guid] = loading[fields.guid]
        elseif entry and entry.bot then
            local post = open(entry)
            for _, name in ipairs(KEPT) do post[name] = fields[name] end
            entry.enlisted, entry.sheltered = fields.enlisted, fields.enlisted
        end
    end
end

return posts
end)

---------------------------------------------------------------------------------------------------
define("queues.waits", function()
-- How long each human has been in a queue.

local world = require("game.world")
local outbox = require("wire.outbox")

local waits = {}

local by_kind = { dungeon = {}, battleground = {} } -- guid: { entry, since, about }

-- Gives when the wait began. `about` goes into the event at its end.
function waits.note(kind, entry, about)
    local known = by_kind[kind]
    local wait = known[entry.guid]
    if not (wait and wait.entry == entry) then
        wait = { entry = entry, since = os.time() }
        known[entry.guid] = wait
    end
    wait.about = about
    return wait.since
end

function waits.forget(kind, entry)
    by_kind[kind][entry.guid] = nil
end

function waits.finish(kind, entry, got_in)
    local wait = by_kind[kind][entry.guid]
    waits.forget(kind, entry)
    if not (wait and wait.entry == entry) then return end
    wait.about.waited_s, wait.about.got_in = math.max(os.time() - wait.since, 0), got_in
    outbox.tell("queue_ended", entry, nil, wait.about)
end

function waits.forget_departed()
    for _, known in pairs(by_kind) do
        for guid, wait in pairs(known) do
            if world.present[guid] ~= wait.entry then known[guid] = nil end
        end
    end
end

return waits
end)

---------------------------------------------------------------------------------------------------
define("queues.watch", function()
-- Looks at the queues twice a second, and tells realmctl all of it whenever any of it has changed.

local clock = require("base.clock")
local keys_of = require("base.tables").keys_of
local world = require("game.world")
local battles = require("queues.battles")
local dungeons = require("queues.dungeons")
local posts = require("queues.posts")
local waits = require("queues.waits")
local outbox = require("wire.outbox")

local humans = world.humans

local LOOK_EVERY_MS = 500

local watch = { view = { posts = {} } }

local looked_at = -math.huge

function watch.can_fill()
    return RealmctlFinderStatus ~= nil
end

local function in_order(set)
    local keys = keys_of(set)
    table.sort(keys)
    return keys
end

-- A human has invited it to a group of their own, which comes before any queue.
local function is_recruited(entry, player)
    local group = player and entry.with_human and player:GetGroup()
    return group and not (group:IsLFGGroup() or group:IsBGGroup())
end

local function tend(post)
    local entry = post.entry
    local player = world.look(entry)
    if is_recruited(entry, player) then
        RealmctlBattlegroundLeave(player)
        posts.release(entry, player)
    elseif post.state ~= "stuck" and not post.leaving then
        local queue = post.battleground and battles or dungeons
        local state = queue.state_of(post, player)
        -- One that nobody needs is not to blame for being out of its queue.
        posts.set_state(post, post.state == "spent" and state == "stuck" and "spent" or state)
    end
end

local function look_at_posts()
    local found = {}
    for _, guid in ipairs(in_order(posts.all)) do
        if posts.all[guid].entry.enlisted then tend(posts.all[guid]) end
        local post = posts.all[guid]
        found[#found + 1] = post and {
            guid = guid, state = post.state, since = post.since, lent = post.lent,
            role = post.role, dungeons = post.dungeons, human = post.human,
            battleground = post.battleground, battle = post.battle,
        }
    end
    return found
end

-- Without mod-realmctl, it can only be seen that a human waits.
local function unserved(guids)
    local found = {}
    local function note(guid, kind, is_waiting)
        if not is_waiting then return waits.forget(kind, humans[guid]) end
        found[#found + 1] = { human = guid, kind = kind, since = waits.note(kind, humans[guid]) }
    end
    for _, guid in ipairs(guids) do
        local player = GetPlayerByGUID(guid)
        local group = player and player:GetGroup()
        if player then
            note(guid, "dungeon", player:IsUsingLfg() and not (group and group:IsLFGGroup()))
            note(guid, "battleground", player:InBattlegroundQueue() and not player:InBattleground())
        end
    end
    return found
end

local function look()
    local guids = in_order(humans)
    waits.forget_departed()
    if not watch.can_fill() then return { fillable = false, unserved = unserved(guids) } end
    -- The bots first: a battle's room is counted from where they are.
    local view = { posts = look_at_posts(), unfit = in_order(posts.unfit) }
    view.dungeons, view.battles = dungeons.calls(guids), battles.calls(guids)
    return view
end

local function is_same(one, other)
    if type(one) ~= "table" or type(other) ~= "table" then return one == other end
    for key, value in pairs(one) do
        if not is_same(value, other[key]) then return false end
    end
    for key in pairs(other) do
        if one[key] == nil then return false end
    end
    return true
end

function watch.work()
    if clock.now < looked_at + LOOK_EVERY_MS then return end
    local is_first = looked_at < 0
    looked_at = clock.now
    posts.muster()
    local view = look()
    if is_same(view, watch.view) then return end
    watch.view = view
    -- The first goes with the hello.
    if not is_first then outbox.emit("queues", { queues = view }) end
end

return watch
end)

---------------------------------------------------------------------------------------------------
define("version", function()
-- Which script this is. `realmctl bridge install` reads SCRIPT_VERSION out of the text.

local format = string.format

local SCRIPT_VERSION = 3
local PROTOCOL = 1

local BOOT = format("%x-%x-%s", os.time(), GetCurrTime() % 0x7FFFFFFF,
    tostring({}):match("%x+$"):sub(-8))

return { SCRIPT_VERSION = SCRIPT_VERSION, PROTOCOL = PROTOCOL, BOOT = BOOT }
end)

---------------------------------------------------------------------------------------------------
define("wire.console", function()
-- `realmctl ...` at the worldserver's console, and in game for an administrator.

local log = require("base.log")
local text = require("base.text")
local world = require("game.world")
local link = require("wire.link")
local outbox = require("wire.outbox")

local console = {}

local ADMINISTRATOR, MAX_BYTES = 3, 100

-- For anyone else, the core goes on to say that there is no such command.
function console.allows(player)
    return not player:IsBot() and player:GetGMRank() >= ADMINISTRATOR
end

local function is_ours(player, command, handler)
    local word, rest = command:match("^%s*(%S+)%s*(.*)")
    if not word or text.fold(word) ~= "realmctl" then return false end
    local entry = player and world.present[player:GetGUIDLow()]
    if player and not (entry and console.allows(player)) then return false end
    local fields = { text = text.shorten(rest, MAX_BYTES) }
    if not link.is_up() then
        handler:SendSysMessage("realmctl does not answer. Is `realmctl serve` running?")
    elseif entry then
        outbox.tell("console", entry, player, fields)
    else
        outbox.emit("console", fields)
        -- By SOAP, this is all that comes back: the world can't wait for the answer.
        handler:SendSysMessage("Asked realmctl. Its answer follows at the worldserver's console.")
    end
    return true
end

function console.start()
    RegisterPlayerEvent(42, log.veto(is_ours))
end

return console
end)

---------------------------------------------------------------------------------------------------
define("wire.farewell", function()
-- Tells a shutdown from a crash. The last event before a shutdown is often lost with the process,
-- so a file says it again at the next start.

local files = require("base.files")

local farewell = {}

local FILE = "shut_down"

function farewell.leave()
    files.write(files.path(FILE), "")
end

-- Once, at the start: a crash of this run must not find it still there.
function farewell.take()
    farewell.was_left = os.remove(files.path(FILE)) and true
end

return farewell
end)

---------------------------------------------------------------------------------------------------
define("wire.headroom", function()
-- `interval_ms: auto`: how many paced operations a tick may start.
--
-- The number settles where the tick, plus a margin for each operation in it, just fills the limit.
-- It is corrected by a small power of a ratio, so it is as steady on a server where a login takes
-- 50 ms as on one where it takes 2. It is a number for each tick, not for each second, or a long
-- tick would be followed by a longer one.

local clock = require("base.clock")
local world = require("game.world")

local floor, max, min = math.floor, math.max, math.min

local headroom = {}

local ALONE_MARGIN_MS, HUMANS_MARGIN_MS = 8, 90
-- A login's cost comes two ticks after its start. With more than this, the number would swing.
local POWER = 0.2
local MOST_PER_TICK, MOST_PER_MS = 12, 0.2
-- A server that is always over the limit still gets its bots.
local SLOWEST_MS = 2000
local FORGET_MS, OPENING_SHARE = 5000, 0.25

local tick_ms, per_tick, credit, asked_at = 0, 0, 0, -math.huge

function headroom.feel(world_diff_ms)
    tick_ms = max(world_diff_ms, 1)
end

-- For each tick in which one is waiting.
function headroom.allowance(limit_ms)
    local margin_ms = next(world.humans) and HUMANS_MARGIN_MS or ALONE_MARGIN_MS
    if clock.now > asked_at + FORGET_MS then
        per_tick = OPENING_SHARE * (limit_ms - tick_ms) / margin_ms
    else
        per_tick = per_tick * (limit_ms / (tick_ms + per_tick * margin_ms)) ^ POWER
    end
    per_tick = min(per_tick, MOST_PER_TICK, MOST_PER_MS * tick_ms)
    per_tick = max(per_tick, min(tick_ms / SLOWEST_MS, 1))
    credit, asked_at = credit % 1 + per_tick, clock.now
    return floor(credit)
end

return headroom
end)

---------------------------------------------------------------------------------------------------
define("wire.hello", function()
-- The event that tells realmctl what this script is and can do.

local json = require("base.json")
local settings = require("base.settings")
local keys_of = require("base.tables").keys_of
local armor = require("game.armor")
local handover = require("handover")
local hooks = require("operations.hooks")
local queues = require("queues.watch")
local SCRIPT_VERSION = require("version").SCRIPT_VERSION
local farewell = require("wire.farewell")
local link = require("wire.link")
local runner = require("wire.runner")

local floor = math.floor

local hello = {}

function hello.encode()
    local kinds = keys_of(runner.operations)
    table.sort(kinds)
    return json.encode({
        kind = "hello", at = os.time(), script = SCRIPT_VERSION,
        lua = jit and jit.version or _VERSION, realm_id = GetRealmID(),
        uptime_s = floor(GetCurrTime() / 1000), poll_ms = link.poll_ms, ops = kinds,
        playerbots = settings.has_playerbots(), armor = armor.works, raw = settings.allows_raw(),
        protected = armor.names, always_protected = armor.always, hooks = hooks.subscribed(),
        remembers = handover.boots, game_events = GetActiveGameEvents(),
        queues = queues.view, after_shutdown = farewell.was_left,
        module = (settings.module()), bot_calls = (settings.bot_calls()),
        http = settings.module() and "mod-realmctl" or "mod-ale",
    })
end

return hello
end)

---------------------------------------------------------------------------------------------------
define("wire.http", function()
-- One HTTP request at a time: mod-realmctl's where it is there, and otherwise ALE's.

local files = require("base.files")
local log = require("base.log")
local settings = require("base.settings")

local http = {}

local on_reply -- of the request in flight

-- In some builds ALE's request crashes the server, and always the first one. So this file is there
-- for as long as the first one runs, and a later start that finds it makes none.
local function marker()
    return files.path("first_request")
end

local probation -- nil before the first request, then the file's path, and false afterwards

function http.note_survival()
    if probation then os.remove(probation) end
    probation = probation and false
end

-- Returns why no request may be made, if there is a reason.
function http.objection()
    if probation ~= nil or settings.module() or not files.read(marker()) then return nil end
    return "the bridge is off: the worldserver went down during its first request, as it does "
        .. "when mod-ale's HttpRequest is built as published. Add mod-realmctl (`realmctl module "
        .. "install`), or delete `#define CPPHTTPLIB_OPENSSL_SUPPORT` from mod-ale's "
        .. "src/LuaEngine/HttpManager.cpp, and rebuild. To try again, delete " .. marker()
        .. ". Plot armor holds meanwhile."
end

local function deliver(status, body)
    local callback = on_reply
    on_reply = nil
    http.note_survival()
    if callback then log.safely(callback, status, body) end
end

-- ALE never releases the callback of a failed request, so a fixed few are used in turn. There
-- are more than its queue can hold, so a late one is never taken for the current one.
local callbacks, slot = {}, 0
for index = 1, 32 do
    callbacks[index] = function(status, body)
        if index == slot then deliver(status, body) end
    end
end

local function send_by_ale(url, token, json)
    if probation == nil then
        probation = marker()
        local problem = files.write(probation, "realmctl's first request is under way.\n")
        if problem then log.complain("marker", problem) end
    end
    slot = slot % #callbacks + 1
    local headers = { Authorization = "Bearer " .. token }
    if json then
        HttpRequest("POST", url, json, "application/json", headers, callbacks[slot])
    else
        HttpRequest("GET", url, headers, callbacks[slot])
    end
end

local function send_by_module(url, token, json)
    if probation == nil then os.remove(marker()) end
    probation = false
    local problem = RealmctlHttpStart(url, token, json)
    if problem then deliver(0, problem) end
end

-- A POST with `json`, or else a GET. The callback gets the status and the body, or 0 and what went
-- wrong. When one of ALE's fails, it gets nothing.
function http.send(url, token, json, callback)
    on_reply = callback
    local send = settings.module() and send_by_module or send_by_ale
    send(url, token, json)
end

function http.abandon()
    on_reply = nil
    http.note_survival()
end

function http.work()
    if not (on_reply and settings.module()) then return end
    local status, body = RealmctlHttpOutcome()
    if status then deliver(status, body) end
end

return http
end)

---------------------------------------------------------------------------------------------------
define("wire.link", function()
-- The link to realmctl: one HTTP request at a time.

local clock = require("base.clock")
local json = require("base.json")
local complain = require("base.log").complain
local settings = require("base.settings")
local set_of = require("base.tables").set_of
local text = require("base.text")
local sleep = require("game.sleep")
local version = require("version")
local http = require("wire.http")
local outbox = require("wire.outbox")
local runner = require("wire.runner")

local BOOT, PROTOCOL = version.BOOT, version.PROTOCOL
local events, results = outbox.events, outbox.results
local concat, format, min = table.concat, string.format, math.min

local link = { poll_ms = settings.poll_ms() }

-- ALE's own timeouts add up to 13 s, and when one strikes nobody is told.
local WATCHDOG_MS = 15000
local EVENT_SPACING_MS = 50
local MAX_BATCH, MAX_BATCH_BYTES, MAX_REPLY_BYTES = 500, 262144, 2097152
local REFUSED = set_of({ 400, 413, 422 })
local CLOSE_WITHIN_MS = 45000

local url, token
local request -- the one in flight
local sent_at, retry_at, abandoned_at = -math.huge, 0, -math.huge
local failures, more, last_queue, mean_tick_ms = 0, false, nil, nil
local close_by

local function fail(topic, message)
    failures = failures + 1
    retry_at = sent_at + min(500 * 2 ^ min(failures, 5), WATCHDOG_MS)
    -- The settings are read again, so `reload config` is enough to correct them.
    url = nil
    complain(topic, message)
end

local function fail_to_reach(cause)
    fail("silence", format("no answer from %s%s. Start `realmctl serve`, or correct "
        .. "AzerothAI.Url. Plot armor holds meanwhile.", url, cause and " (" .. cause .. ")" or ""))
end

local function take_reply(asked, reply)
    failures, more = 0, reply.more == true
    if asked.queue then outbox.drop(asked.queue, asked.last) end
    if reply.resync == true and not outbox.is_syncing() then outbox.resync() end
    if type(reply.idle_alone) == "boolean" then sleep.wanted = reply.idle_alone end
    if reply.boot == BOOT and type(reply.ops) == "table" and not runner.closing then
        for _, op in ipairs(reply.ops) do runner.accept(op, sent_at) end
    end
end

local function parse_reply(body)
    if #body > MAX_REPLY_BYTES then return nil end
    local ok, reply = pcall(json.decode, body)
    return ok and type(reply) == "table" and (reply.boot or reply.ops) and reply
end

local function on_response(status, body)
    clock.read()
    local asked = request
    request = nil
    local reply = status == 200 and parse_reply(body)
    if reply then
        take_reply(asked, reply)
    elseif status == 0 then
        fail_to_reach(body)
    elseif status == 401 or status == 403 then
        fail("token", format("realmctl at %s refused the token (%d). Set AzerothAI.Token to "
            .. "its ALE_BRIDGE_TOKEN, then run `reload config`.", url, status))
    elseif REFUSED[status] or status == 429 or status >= 500 then
        if REFUSED[status] and asked.queue then
            outbox.drop(asked.queue, asked.last)
            outbox.resync()
        end
        fail("status", format("realmctl at %s answered %d: %s", url, status,
            (text.shorten(body, 200):gsub(text.CONTROL, " "))))
    else
        fail("url", format("what answers at %s (%d) is not realmctl. Set AzerothAI.Url to its "
            .. "address, with no path, then run `reload config`.", url, status))
    end
end

-- A batch that is sent again holds the same items, so that realmctl can tell it by `seq`.
local function next_batch(queue)
    local items, bytes = {}, 0
    for place = queue.first, queue.batch_end or min(queue.last, queue.first + MAX_BATCH - 1) do
        local item = queue.items[place]
        if type(item) == "function" then item = item() end
        items[#items + 1], bytes = item, bytes + #item
        if bytes > MAX_BATCH_BYTES and not queue.batch_end then break end
    end
    queue.batch_end = queue.first + #items - 1
    return concat(items, ",")
end

local function ask(route, body)
    http.send(url .. "/api/bridge/ale/" .. route, token, body, on_response)
end

local function post(route, fields)
    ask(route, format('{"protocol":%d,"boot":"%s","tick_ms":%.0f,', PROTOCOL, BOOT, mean_tick_ms)
        .. fields .. "}")
end

local function configure()
    local address, token_or_problem = settings.endpoint()
    local problem = not address and token_or_problem .. " in worldserver.conf, then run "
        .. "`reload config`." or http.objection()
    if problem then
        retry_at = clock.now + WATCHDOG_MS
        complain("settings", problem)
    else
        url, token = address, token_or_problem
    end
    return url
end

local function send(queue)
    if not (url or configure()) then return end
    local items = queue and next_batch(queue)
    sent_at, more, last_queue = clock.now, false, queue
    request = { queue = queue, last = queue and queue.batch_end }
    if queue == events then
        post("event", format('"seq":%.0f,"events":[', queue.first) .. items .. "]")
    elseif queue == results then
        post("result", '"results":[' .. items .. "]")
    else
        ask(format("poll?protocol=%d&boot=%s&tick_ms=%.0f", PROTOCOL, BOOT, mean_tick_ms))
    end
end

-- The two take turns. Events go first, so that an effect is known before its result.
local function send_next()
    local has_events, has_results = events:size() > 0, results:size() > 0
    if has_results and (last_queue == events or not has_events) then
        send(results)
    elseif has_events then
        if has_results or more or clock.now >= sent_at + EVENT_SPACING_MS then send(events) end
    elseif more or failures > 0 or clock.now >= sent_at + link.poll_ms then
        send(nil)
    end
end

-- A reply that comes after a reload aborts the server, so one that is overdue gets more time.
local function reload_when_quiet()
    if clock.now >= abandoned_at + WATCHDOG_MS then
        link.closed = true
        ReloadALE()
    end
end

function link.reload()
    runner.closing, close_by = true, close_by or clock.now + CLOSE_WITHIN_MS
end

function link.is_up()
    return failures == 0
end

function link.work(tick_ms)
    mean_tick_ms = mean_tick_ms or tick_ms
    mean_tick_ms = mean_tick_ms + (tick_ms - mean_tick_ms) * tick_ms / (tick_ms + 1000)
    if request and clock.now >= sent_at + WATCHDOG_MS then
        request, abandoned_at = nil, clock.now
        http.abandon()
        fail_to_reach()
    end
    if request or link.closed then return end
    if close_by and (runner.backlog() == 0 or clock.now >= close_by) then
        reload_when_quiet()
    elseif clock.now >= retry_at then
        send_next()
    end
end

-- No tick follows a shutdown, so its event leaves now or never.
function link.say_goodbye()
    if mean_tick_ms and not (request or link.closed) and link.is_up() then send(events) end
    link.closed = true
end

return link
end)

---------------------------------------------------------------------------------------------------
define("wire.outbox", function()
-- Events and results that wait to be sent, and snapshots.

local json = require("base.json")
local Queue = require("base.queue")
local keys_of = require("base.tables").keys_of
local world = require("game.world")

local armored, present = world.armored, world.present
local concat, format, min = table.concat, string.format, math.min

-- An item is JSON, or a function that gives it. An event's place in the queue is its number.
local events, results = Queue.new(), Queue.new()

local outbox = { events = events, results = results }

local MAX_EVENTS, MAX_EVENT_BYTES = 4000, 1048576
local event_bytes = 0
local snapshot -- the guids that are still to be sent
local synced_at = 0 -- the number of the event that ended the last snapshot
local hello -- gives the event that opens each resync

-- Drops the items up to this place: they were delivered, or never will be.
function outbox.drop(queue, last)
    while queue.first <= last do
        local item = queue:pop()
        if queue == events and type(item) == "string" then event_bytes = event_bytes - #item end
    end
    if queue.batch_end and queue.batch_end <= last then queue.batch_end = nil end
end

function outbox.start_snapshot()
    snapshot = {}
end

function outbox.resync()
    -- Made when it is sent, so that it is true however long it has waited.
    events:push(hello)
    outbox.start_snapshot()
    for _, entry in pairs(armored) do entry.mourned = false end
end

function outbox.start(encode_hello)
    hello = encode_hello
    outbox.resync()
end

function outbox.is_syncing()
    return snapshot ~= nil or events.first <= synced_at
end

local function push_event(encoded)
    if events:size() >= MAX_EVENTS or event_bytes > MAX_EVENT_BYTES then
        outbox.drop(events, events.last)
        outbox.resync()
    end
    events:push(encoded)
    event_bytes = event_bytes + #encoded
end

function outbox.emit(kind, fields)
    fields.kind, fields.at = kind, os.time()
    push_event(json.encode(fields))
end

-- An event about a player: the common case, so it avoids the general encoder.
function outbox.tell(kind, entry, player, fields)
    push_event(format('{"kind":"%s","at":%d,"who":%s%s', kind, os.time(),
        world.row(entry, player), fields and "," .. json.encode(fields):sub(2) or "}"))
end

function outbox.continue_snapshot(count)
    if not snapshot then return end
    -- It must not fill the buffer itself, since that would start it again.
    if events:size() > MAX_EVENTS / 2 or event_bytes > MAX_EVENT_BYTES / 4 then return end
    local current, first = snapshot, snapshot.guids == nil
    current.guids = current.guids or keys_of(present)
    local guids, rows = current.guids, {}
    for _ = 1, min(count, #guids) do
        local entry = present[table.remove(guids)]
        if entry then rows[#rows + 1] = world.row(entry) end
    end
    push_event(format('{"kind":"snapshot","at":%d,"first":%s,"last":%s,"players":[%s]}',
        os.time(), tostring(first), tostring(#guids == 0), concat(rows, ",")))
    if #guids == 0 and snapshot == current then snapshot, synced_at = nil, events.last end
end

return outbox
end)

---------------------------------------------------------------------------------------------------
define("wire.runner", function()
-- Runs operations: once each, in time, and at their pace.

local clock = require("base.clock")
local json = require("base.json")
local log = require("base.log")
local Queue = require("base.queue")
local refusals = require("base.refusals")
local text = require("base.text")
local loader = require("loader")
local headroom = require("wire.headroom")
local results = require("wire.outbox").results

local complain, safely = log.complain, log.safely
local is_refusal, refuse = refusals.is_refusal, refusals.refuse
local format, max, min = string.format, math.max, math.min

-- kind: its module in operations/. That has `run(op)`, which returns the result's value, refuses,
-- or returns `runner.wait(...)`. It sets `lasting` if running it twice does harm.
local operations = {}

local runner = { WAIT_MS = 15000, operations = operations }

local MAX_BACKLOG = 5000
local MAX_REMEMBERED, MAX_REMEMBERED_BYTES = 8192, 2097152
local MAX_ERROR_BYTES = 1000
local SPREAD_MS = 500
local WAITING = {}

local paced, prompt = Queue.new(), Queue.new()
local last_slot = -math.huge
local waits, timers = Queue.new(), {}
local known = {} -- id: its result, or WAITING
-- Repeating a creation or an erase does harm, so routine results never push theirs out.
local lasting, passing = { ids = Queue.new(), bytes = 0 }, { ids = Queue.new(), bytes = 0 }

local function remember(memory, id, encoded)
    known[id], memory.bytes = encoded, memory.bytes + #encoded
    memory.ids:push(id)
    while memory.ids:size() > MAX_REMEMBERED or memory.bytes > MAX_REMEMBERED_BYTES do
        local oldest = memory.ids:pop()
        known[oldest], memory.bytes = nil, memory.bytes - #known[oldest]
    end
end

-- The creations and erases as { id, result }, oldest first.
function runner.lasting_results()
    local list, ids = {}, lasting.ids
    for place = ids.first, ids.last do
        list[#list + 1] = { ids.items[place], known[ids.items[place]] }
    end
    return list
end

function runner.recall(list)
    for _, saved in ipairs(list) do remember(lasting, saved[1], saved[2]) end
end

local function answer(op, ok, value)
    local outcome
    if ok then
        outcome = '"ok":true,"value":' .. (value and json.encode(value) or "{}")
    else
        local refusal = is_refusal(value) and value
            or { code = "failed", message = loader.locate(value) }
        outcome = format('"ok":false,"code":"%s","error":%s',
            refusal.code, json.quote(text.shorten(refusal.message, MAX_ERROR_BYTES)))
    end
    local encoded = '{"id":' .. json.quote(op.id) .. "," .. outcome .. "}"
    local operation = operations[op.kind]
    remember(operation and operation.lasting and lasting or passing, op.id, encoded)
    results:push(encoded)
end

local function perform(op)
    if clock.now > op.expires_at then refuse("expired", "it was not started in time") end
    if runner.closing then refuse("expired", "ALE is about to reload") end
    local operation = operations[op.kind]
    if not operation then
        refuse("unsupported", "this script has no operation %s; run `realmctl bridge install`",
            tostring(op.kind))
    end
    return operation.run(op)
end

local function run(op)
    local ok, value = pcall(perform, op)
    if not rawequal(value, WAITING) then answer(op, ok, value) end
end

-- Answers once `check` gives a value or refuses. It is asked each tick, from the next.
function runner.wait(op, check, complaint)
    waits:push({
        op = op, check = check, complaint = complaint, deadline = clock.now + runner.WAIT_MS,
    })
    return WAITING
end

local function recheck(wait)
    return wait.check() or clock.now >= wait.deadline and refuse("failed", "%s", wait.complaint)
end

local function settle_waits()
    for _ = 1, waits:size() do
        local wait = waits:pop()
        local ok, value = pcall(recheck, wait)
        if ok and not value then waits:push(wait) else answer(wait.op, ok, value) end
    end
end

-- Timers of one length are due in the order in which they were set.
function runner.after(delay, action)
    timers[delay] = timers[delay] or Queue.new()
    timers[delay]:push({ at = clock.now + delay, action = action })
end

local function fire_timers()
    for _, queue in pairs(timers) do
        while queue:peek() and queue:peek().at <= clock.now do safely(queue:pop().action) end
    end
end

function runner.backlog()
    return paced:size() + prompt:size() + waits:size() + results:size()
end

function runner.accept(op, asked_at)
    if type(op) ~= "table" or type(op.id) ~= "string" or #op.id > 200 then return end
    if runner.backlog() >= MAX_BACKLOG then
        complain("backlog", "too many operations are waiting; further ones are ignored")
    elseif known[op.id] == nil then
        known[op.id] = WAITING
        op.arrived_at = clock.now
        op.expires_at = asked_at + (type(op.ttl_ms) == "number" and op.ttl_ms or -1)
        local lane = type(op.gap_ms) == "number" and paced or prompt
        lane:push(op)
    elseif known[op.id] ~= WAITING then
        results:push(known[op.id])
    end
end

local function limit_of(op)
    return op and type(op.max_tick_ms) == "number" and max(op.max_tick_ms, 1)
end

-- What an operation itself takes counts too, since a creation or a logout is done on the spot.
local function run_in_headroom()
    local limit_ms = limit_of(paced:peek())
    if not limit_ms then return end
    local stop_at = clock.now + limit_ms / 5
    for _ = 1, headroom.allowance(limit_ms) do
        if not limit_of(paced:peek()) or clock.read() >= stop_at then return end
        run(paced:pop())
    end
end

-- Slots are counted from the last slot, not from when its tick came, which keeps the mean
-- pace. None lies before the operation arrived or before this tick, so idleness saves none up.
local function run_paced(tick_ms)
    local op = paced:peek()
    if not op then return false end
    if clock.now <= op.expires_at and not runner.closing then
        if limit_of(op) then return false end
        local slot = max(last_slot + op.gap_ms, op.arrived_at, clock.now - tick_ms)
        if slot > clock.now then return false end
        last_slot = slot
    end
    run(paced:pop())
    return true
end

-- A burst of prompt operations is spread over several ticks. The server's own share of the
-- work counts too: all of it stops at a tenth of a tick, though each lane has one go first.
function runner.work(tick_ms)
    fire_timers()
    settle_waits()
    run_in_headroom()
    local stop_at = clock.now + max(2, tick_ms / 10)
    local share = min(max(2, prompt:size() * tick_ms / SPREAD_MS), prompt:size())
    repeat
        local did_paced = run_paced(tick_ms)
        if share >= 1 then run(prompt:pop()) end
        share = share - 1
    until not did_paced and share < 1 or clock.read() >= stop_at
end

return runner
end)

---------------------------------------------------------------------------------------------------
require("loader").start()
