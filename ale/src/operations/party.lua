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
