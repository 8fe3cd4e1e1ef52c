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
