-- Who may invite a bot to a group.

local text = require("base.text")
local world = require("game.world")

local invitations = {}

local reserved = {} -- folded name: the entry of a bot that not everyone may invite
local stop_vetting

local function may_invite(inviter, name)
    local entry = reserved[text.fold(name)]
    if not entry then return true end
    world.look(entry)
    if entry.conduct.recruitable_by == "guild" and entry.guild ~= 0
        and entry.guild == inviter:GetGuildId() then
        return true
    end
    inviter:SendBroadcastMessage(entry.name .. " declines your group invitation.")
    return false
end

-- Once this event has a handler, an invitation needs a `true`, and any `true` overrules the
-- other scripts. So the handler is there only while it is needed.
local function on_invite(_, inviter, name)
    local ok, allowed = pcall(may_invite, inviter, name)
    return not ok or allowed
end

function invitations.vet()
    local needed = next(reserved) ~= nil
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
