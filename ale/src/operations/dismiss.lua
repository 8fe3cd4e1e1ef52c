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
