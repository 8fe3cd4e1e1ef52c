-- A bot in a human's group, and its way out again.

local clock = require("base.clock")
local invitations = require("game.invitations")
local sleep = require("game.sleep")

local escort = {}

local COMBAT, NON_COMBAT = 0, 1
local FOLLOW = "+follow,+mount,-stay,-new rpg,-grind,-rpg,-move random,-passive"
local WAIT_FOR_RETURN_MS = 600000

function escort.serve(entry, player, ai)
    sleep.wake(entry)
    -- It is told once to follow, so that the human's own orders stand.
    if not entry.escorting then
        entry.escorting, entry.deserted_at = true, nil
        ai:ChangeStrategy(FOLLOW, NON_COMBAT)
        ai:ChangeStrategy("-passive", COMBAT)
    end
    if ai:HasStrategy("flee", COMBAT) then ai:ChangeStrategy("-flee", COMBAT) end
    if not (entry.in_instance or invitations.keeps_company(entry, player:GetGroup())) then
        return player:RemoveFromGroup()
    end
    -- An alt would leave with its master. Without one, it takes another human of the group.
    local master = ai:GetMaster()
    if master and not master:IsInSameRaidWith(player) then ai:SetMaster() end
end

-- Nobody could invite a bot that stayed in a group of bots. But a human who is offline and still a
-- member may only have lost the connection.
local function leave_deserted_group(entry, player)
    local group = player:GetGroup()
    if group and group:GetMembersCount() > #group:GetMembers()
        and clock.now < entry.deserted_at + WAIT_FOR_RETURN_MS then
        return
    end
    entry.deserted_at = nil
    if group then player:RemoveFromGroup() end
end

-- For a bot with no human in its group. Returns whether anything about its company has changed.
function escort.release(entry, player, ai)
    local was_escorting, was_deserted = entry.escorting, entry.deserted_at
    if was_escorting then
        entry.escorting, entry.deserted_at = false, clock.now
        ai:SetMaster()
        ai:ResetStrategies()
    end
    if entry.deserted_at then leave_deserted_group(entry, player) end
    return was_escorting or was_deserted ~= entry.deserted_at
end

return escort
