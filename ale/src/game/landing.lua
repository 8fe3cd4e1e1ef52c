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
