-- Puts a bot in a guild, and takes it out of any other.

local refusals = require("base.refusals")
local bots = require("game.bots")
local world = require("game.world")

local expect, refuse = refusals.expect, refusals.refuse

local operation = {}

-- When its last member leaves, a guild is gone, and its bank with it.
local function leave(entry, player)
    local old = player:GetGuild()
    if old:GetMemberCount() == 1 and tostring(old:GetTotalBankMoney()) ~= "0" then
        refuse("failed", "%s is the last member of %s, which has money in its bank; disband it "
            .. "in the game first", entry.name, old:GetName())
    end
    old:DeleteMember(player)
end

function operation.run(op)
    expect(type(op.guild) == "string", "`guild` is a guild's name")
    local entry, player = bots.claim(op)
    local guild = GetGuildByName(op.guild)
        or refuse("failed", "there is no guild %s; found it in the game first", op.guild)
    if entry.guild ~= guild:GetId() then
        if entry.guild ~= 0 then leave(entry, player) end
        guild:AddMember(player)
    end
    if player:GetGuildId() ~= guild:GetId() then
        refuse("failed", "the server did not let %s join %s", entry.name, op.guild)
    end
    return { who = world.who(entry, player) }
end

return operation
