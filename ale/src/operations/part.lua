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
