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
