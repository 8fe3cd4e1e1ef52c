-- Puts a bot in a guild.

local refusals = require("base.refusals")
local bots = require("game.bots")
local world = require("game.world")

local expect, refuse = refusals.expect, refusals.refuse

local operation = {}

function operation.run(op)
    expect(type(op.guild) == "string", "`guild` is a guild's name")
    local entry, player = bots.claim(op)
    local guild = GetGuildByName(op.guild)
        or refuse("failed", "there is no guild %s; found it in the game first", op.guild)
    if entry.guild ~= 0 and entry.guild ~= guild:GetId() then
        refuse("failed", "%s is in another guild; remove it from that one first", entry.name)
    end
    if entry.guild == 0 then guild:AddMember(player) end
    if player:GetGuildId() ~= guild:GetId() then
        refuse("failed", "the server did not let %s join %s", entry.name, op.guild)
    end
    return { who = world.who(entry, player) }
end

return operation
