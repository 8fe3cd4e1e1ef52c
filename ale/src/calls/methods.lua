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
