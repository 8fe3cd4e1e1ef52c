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
