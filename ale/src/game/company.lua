-- Reports what residents go through with humans: a meeting, time together, a boss, a kick.

local clock = require("base.clock")
local listen = require("base.log").listen
local voices = require("game.voices")
local world = require("game.world")
local outbox = require("wire.outbox")
local runner = require("wire.runner")

local humans, present = world.humans, world.present

local company = {}

local LOOK_EVERY_MS, MEETING_YARDS, MEETINGS_APART_MS = 2000, 20, 1800000
local KICKS = { [1] = true, [3] = true }
local KILL_EVENTS = { 7, 58 } -- by a player, and by its pet

local met_at = {} -- by pair of guids
local looking, stop_hooks

-- The guids of a group that has both a human and a resident in it.
local function mixed_party(player)
    local group, guids, has_human, has_voice = player:GetGroup(), {}, false, false
    for _, member in ipairs(group and group:GetMembers() or {}) do
        local guid = member:GetGUIDLow()
        guids[#guids + 1] = guid
        has_human, has_voice = has_human or humans[guid], has_voice or voices.has(guid)
    end
    return has_human and has_voice and guids or nil
end

local function on_kill(player, victim)
    local entry = player and victim and present[player:GetGUIDLow()]
    if not (entry and (entry.with_human or not entry.bot)) then return end
    local party = (victim:IsDungeonBoss() or victim:IsWorldBoss()) and mixed_party(player)
    if party then outbox.tell("boss", entry, player, { name = victim:GetName(), party = party }) end
end

-- Every kill in the world raises these hooks, so they are there only while they can matter.
local function watch_kills(needed)
    if needed and not stop_hooks then
        stop_hooks = {}
        for index, event in ipairs(KILL_EVENTS) do
            stop_hooks[index] = listen(RegisterPlayerEvent, event, on_kill)
        end
    elseif stop_hooks and not needed then
        for _, stop in ipairs(stop_hooks) do stop() end
        stop_hooks = nil
    end
end

local function note_meeting(guid, human_guid)
    local entry, other, pair = present[guid], humans[human_guid], guid .. " " .. human_guid
    if met_at[pair] or not (entry and other and entry.zone == other.zone) then return end
    local bot, human = GetPlayerByGUID(guid), GetPlayerByGUID(human_guid)
    if not (bot and human) or bot:IsInSameRaidWith(human) then return end
    if world.is_near(bot, human:GetMapId(), human:GetX(), human:GetY(), MEETING_YARDS) then
        met_at[pair] = clock.now
        outbox.tell("met", entry, bot, { to = world.who(other, human) })
    end
end

local function look_for_friends()
    local friends = voices.friends()
    looking = friends[1] ~= nil
    if looking then runner.after(LOOK_EVERY_MS, look_for_friends) end
    for _, pair in ipairs(friends) do note_meeting(pair[1], pair[2]) end
end

-- At each renewal of the lease. A roll call tells of every group that has a resident and a human.
function company.review(roll_call)
    local any = false
    for guid, entry in pairs(humans) do
        local player = GetPlayerByGUID(guid)
        local party = player and mixed_party(player)
        any = any or party ~= nil or not player
        if party and roll_call then outbox.tell("company", entry, player, { party = party }) end
    end
    watch_kills(any)
    for pair, at in pairs(met_at) do
        if clock.now >= at + MEETINGS_APART_MS then met_at[pair] = nil end
    end
    if not looking then look_for_friends() end
end

function company.start()
    -- ALE doesn't pass on who kicked, so the leader answers for it.
    listen(RegisterGroupEvent, 3, function(group, guid, method)
        local entry = KICKS[method] and present[GetGUIDLow(guid)]
        local leader = entry and humans[GetGUIDLow(group:GetLeaderGUID())]
        if leader and voices.has(entry.guid) then
            outbox.tell("kicked", entry, nil, { to = world.who(leader) })
        end
    end)
end

return company
