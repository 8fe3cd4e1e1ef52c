-- Puts a bot in a guild, and takes it out of any other.

local refusals = require("base.refusals")
local bots = require("game.bots")
local guilds = require("game.guilds")

local expect, refuse = refusals.expect, refusals.refuse

local operation = {}

function operation.run(op)
    expect(type(op.guild) == "string", "`guild` is a guild's name")
    local entry, player = bots.claim(op)
    local guild = guilds.named(op)
    if entry.guild ~= guild:GetId() then
        guilds.leave(entry, player)
        guild:AddMember(player)
    end
    if player:GetGuildId() ~= guild:GetId() then
        refuse("failed", "the server did not let %s join %s", entry.name, op.guild)
    end
    return guilds.standing(entry, player)
end

return operation
