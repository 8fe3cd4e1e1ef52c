-- Founds a guild, with a bot as its leader. ALE has no call for that; the console has.

local refusals = require("base.refusals")
local text = require("base.text")
local bots = require("game.bots")
local guilds = require("game.guilds")
local world = require("game.world")
local runner = require("wire.runner")

local expect, refuse = refusals.expect, refusals.refuse

local operation = {}

local MAX_NAME_BYTES = 96

local function is_guild_name(name)
    return type(name) == "string" and #name <= MAX_NAME_BYTES and name:find("[^ ]")
        and not (name:find(text.CONTROL) or name:find("[\"'\\|]"))
end

local function founded(entry, name)
    local guild, player = GetGuildByName(name), world.look(entry)
    if not (guild and player) then return nil end
    if entry.guild ~= guild:GetId() then refuse("present", "%s exists already", name) end
    return guilds.standing(entry, player)
end

function operation.run(op)
    expect(is_guild_name(op.guild), "`guild` is letters, digits and spaces")
    local entry, player = bots.claim(op)
    if GetGuildByName(op.guild) then return founded(entry, op.guild) end
    guilds.leave(entry, player)
    RunCommand(string.format('guild create %s "%s"', entry.name, op.guild))
    return runner.wait(op, function() return founded(entry, op.guild) end,
        "the server did not found " .. op.guild .. "; it may reserve that name")
end

return operation
