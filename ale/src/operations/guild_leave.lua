-- Takes a bot out of a guild that another of ours leads.

local refuse = require("base.refusals").refuse
local bots = require("game.bots")
local guilds = require("game.guilds")

local operation = {}

function operation.run(op)
    local entry, player = bots.claim(op)
    local guild, leader = guilds.led_by_ours(op)
    if leader == entry.guid then refuse("busy", "%s leads %s", entry.name, op.guild) end
    if entry.guild == guild:GetId() then guild:DeleteMember(player) end
    return guilds.standing(entry, player)
end

return operation
