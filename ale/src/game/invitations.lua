-- Who may invite a bot to a group.

local text = require("base.text")
local voices = require("game.voices")
local world = require("game.world")

local invitations = {}

local reserved = {} -- folded name: the entry of a bot that not everyone may invite
local stop_vetting

local function welcomes(entry, player)
    local policy = entry.conduct.recruitable_by
    return policy == "anyone"
        or policy == "guild" and entry.guild ~= 0 and entry.guild == player:GetGuildId()
end

local function is_reserved_from(name, other)
    local entry = reserved[text.fold(name)]
    if not entry then return false end
    world.look(entry)
    return not welcomes(entry, other)
end

local function declines(name, other)
    if not other then return false end
    local bot, entry = GetPlayerByName(name), reserved[text.fold(name)]
    if not (is_reserved_from(name, other) or bot and voices.shuns(bot, other)) then return false end
    local shown = entry and entry.name or bot:GetName()
    other:SendBroadcastMessage(shown .. " declines your group invitation.")
    return true
end

-- Anyone can whisper `invite` to a bot, and then it is the bot that invites.
local function may_invite(inviter, name)
    return not (declines(name, inviter) or declines(inviter:GetName(), GetPlayerByName(name)))
end

-- There are other ways into a group, and a guildmate can leave a bot with strangers.
function invitations.keeps_company(entry, group)
    for _, member in ipairs(group:GetMembers()) do
        if world.humans[member:GetGUIDLow()] and welcomes(entry, member) then return true end
    end
    return false
end

-- Once this event has a handler, an invitation needs a `true`, and any `true` overrules the
-- other scripts. So the handler is there only while it is needed.
local function on_invite(_, inviter, name)
    local ok, allowed = pcall(may_invite, inviter, name)
    if ok and allowed and invitations.make_free then pcall(invitations.make_free, inviter, name) end
    return not ok or allowed
end

function invitations.vet()
    local needed = next(reserved) ~= nil or voices.any_grudge() or invitations.make_free
    if needed and not stop_vetting then
        stop_vetting = RegisterPlayerEvent(55, on_invite)
    elseif stop_vetting and not needed then
        stop_vetting()
        stop_vetting = nil
    end
end

function invitations.reserve(entry, wanted)
    reserved[entry.key] = wanted and wanted.recruitable_by ~= "anyone" and entry or nil
end

return invitations
