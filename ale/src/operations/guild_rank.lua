-- Gives a bot its rank, in a guild that one of ours leads.

local refusals = require("base.refusals")
local is_integer = require("base.shapes").is_integer
local bots = require("game.bots")
local guilds = require("game.guilds")

local expect, refuse = refusals.expect, refusals.refuse

local operation = {}

local GUILD_MASTER, OFFICER, LAST_RANK = 0, 1, 9

-- The server leaves the old leader its rank, and only the console reaches one that is offline.
local function relieve(masters, successor)
    for _, master in ipairs(masters) do
        if master.guid ~= successor then
            RunCommand(string.format("guild rank %s %d", master.name, OFFICER))
        end
    end
end

function operation.run(op)
    expect(is_integer(op.rank, GUILD_MASTER, LAST_RANK), "`rank` is a whole number from 0 to 9")
    local entry, player = bots.claim(op)
    local guild, leader = guilds.led_by_ours(op)
    if entry.guild ~= guild:GetId() then refuse("busy", "%s is not in %s", entry.name, op.guild) end
    if leader == entry.guid and op.rank ~= GUILD_MASTER then
        refuse("busy", "%s leads %s", entry.name, op.guild)
    end
    guild:SetMemberRank(player, op.rank)
    if player:GetGuildRank() ~= op.rank then
        refuse("failed", "%s has no rank %d", op.guild, op.rank)
    end
    if op.rank == GUILD_MASTER then relieve(op.masters, entry.guid) end
    return guilds.standing(entry, player)
end

return operation
