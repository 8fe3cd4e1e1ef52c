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
