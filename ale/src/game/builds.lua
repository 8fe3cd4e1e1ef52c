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
