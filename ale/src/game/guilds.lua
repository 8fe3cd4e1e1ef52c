-- Keeps our bots out of Playerbots' random guilds.
--
-- Its manager puts every bot that it logs in into one, or founds one for it, unless the bot has a
-- guild. So until the manager has it, a bot of ours seems to have one. Nothing saves that field.

local settings = require("base.settings")
local world = require("game.world")

local guilds = {}

local GUILD_FIELD, TABARD = 151, 5976

function guilds.shield(entry, player)
    if player:GetGuildId() == 0 and settings.playerbots("RandomBotGuildCount") ~= 0 then
        entry.lacked_tabard = not player:HasItem(TABARD)
        player:SetUInt32Value(GUILD_FIELD, world.NO_REAL_GUILD)
    end
end

function guilds.unshield(entry, player)
    if player:GetGuildId() ~= world.NO_REAL_GUILD then return end
    player:SetUInt32Value(GUILD_FIELD, 0)
    -- The manager hands one to each bot that has a guild.
    if entry.lacked_tabard then player:RemoveItem(TABARD, 1) end
end

return guilds
