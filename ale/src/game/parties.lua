-- Parties of our bots. realmctl says who is in one and moves its leader; this keeps it together.

local clock = require("base.clock")
local is_refusal = require("base.refusals").is_refusal
local round = require("base.round")
local text = require("base.text")
local unpack = require("base.tables").unpack
local conduct = require("game.conduct")
local invitations = require("game.invitations")
local sleep = require("game.sleep")
local travel = require("game.travel")
local walking = require("game.walking")
local world = require("game.world")
local outbox = require("wire.outbox")

local humans, present = world.humans, world.present

local parties = {}

local TEND_MS, MAX_TENDED = 4000, 20
local TOGETHER_YARDS = 80
local MEET_MS, HIDE_MS = 180000, 120000
-- realmctl ends a party. This is for when it is not there to.
local OVERTIME_MS = 600000

local led_by = {} -- the leader's guid: { leader, members, walk, meet_by, ends_at }

local function reach(entry)
    return present[entry.guid] == entry and world.look(entry) or nil
end

-- Unless it has become a human's, or one of the queues'.
local function group_of(party)
    for _, entry in ipairs(party.members) do
        local player = reach(entry)
        local group = player and player:GetGroup()
        if group and group:IsLeader(GetPlayerGUID(party.leader.guid)) then
            return not (entry.with_human or group:IsLFGGroup() or group:IsBGGroup()) and group
        end
    end
end

local function free(entry)
    entry.party, entry.post, entry.apart_since = nil, nil, nil
    local player = reach(entry)
    local ai = player and player:GetBotAI()
    local master = ai and ai:GetMaster()
    if master and not humans[master:GetGUIDLow()] then ai:SetMaster() end
    if present[entry.guid] ~= entry then return end
    conduct.tend(entry)
    conduct.look_again(entry)
    outbox.tell("party", entry, player)
end

local function dissolve(party)
    local group = group_of(party)
    if group then group:Disband() end
    led_by[party.leader.guid] = nil
    if next(led_by) == nil then invitations.make_free = nil end
    for _, entry in ipairs(party.members) do free(entry) end
end

-- Harmless for a bot that is in no party.
function parties.leave(entry)
    local party = entry.party
    if not party then return end
    if entry == party.leader or #party.members <= 2 then return dissolve(party) end
    local group, guid = group_of(party), GetPlayerGUID(entry.guid)
    if group and group:IsMember(guid) then group:RemoveMember(guid) end
    for place = #party.members, 1, -1 do
        if party.members[place] == entry then table.remove(party.members, place) end
    end
    free(entry)
end

-- The core turns down an invitation to anyone in a group, but only after it has asked the scripts.
local function make_free(inviter, name)
    local invited = humans[inviter:GetGUIDLow()] and GetPlayerByName(name)
    local entry = invited and present[invited:GetGUIDLow()]
    if not (entry and entry.party and entry.key == text.fold(name)) then return end
    local group = inviter:GetGroup()
    local can_join = invited:GetTeam() == inviter:GetTeam() and not (group and group:IsFull())
    if can_join then parties.leave(entry) end
end

local function is_with(player, place)
    return world.is_near(player, place[1], place[2], place[3], TOGETHER_YARDS)
end

-- Playerbots follows only what is near. Returns false if the server won't let it come.
local function bring(entry, player, place)
    entry.apart_since = entry.apart_since or clock.now
    sleep.wake(entry)
    local trip = {
        point = place, walk = entry.party.walk, in_sight = clock.now > entry.apart_since + HIDE_MS,
    }
    local ok, outcome = pcall(travel.begin, entry, player, trip)
    if ok and not outcome then walking.go_to(entry, unpack(place, 2, 3)) end
    if not (ok or is_refusal(outcome)) then error(outcome, 0) end
    return ok or outcome.code == "busy"
end

local function keep_up(entry, leader, place)
    local player = world.look(entry)
    if not player then return true end
    if is_with(player, place) then
        entry.apart_since = nil
        if entry.walk then
            walking.stop(entry)
            conduct.tend(entry)
        end
        return true
    end
    -- When its leader has woken outside, realmctl brings it out.
    local must_wait = entry.dead or entry.fighting or entry.in_transit or entry.arriving
        or entry.in_instance and not leader.in_instance or entry.walk and entry.walk.goal
    return must_wait or bring(entry, player, place)
end

local function is_paused(entry)
    return entry.conduct and entry.conduct.intent == "paused"
end

local function is_asleep(party)
    for _, entry in ipairs(party.members) do
        if not entry.asleep then return false end
    end
    return true
end

function parties.tend(party)
    local head = party.leader
    if present[head.guid] ~= head or clock.now > party.ends_at or is_paused(head) then
        return dissolve(party)
    end
    if party.was_together and is_asleep(party) then return end
    local leader = world.look(head)
    if not leader then return end
    local group = leader:GetGroup()
    if head.with_human or not (group and group:IsLeader(GetPlayerGUID(head.guid))) then
        return dissolve(party)
    end
    local stands = not (head.dead or head.in_transit or head.arriving or leader:IsFlying())
    local place = stands and travel.place_of(leader)
    for index = 2, #party.members do
        local entry = party.members[index]
        local stays = present[entry.guid] == entry and not is_paused(entry)
            and group:IsMember(GetPlayerGUID(entry.guid))
        -- One at a time, since this can free the group.
        if not stays or place and not keep_up(entry, head, place) then
            return parties.leave(entry)
        end
    end
    -- Anyone who had to be brought has been woken for it.
    party.was_together = place and is_asleep(party)
end

-- The first of the entries leads, and all are in its group.
function parties.found(members, walk, lasts_ms)
    local party = {
        leader = members[1], members = members, walk = walk,
        meet_by = clock.now + MEET_MS, ends_at = clock.now + lasts_ms + OVERTIME_MS,
    }
    led_by[party.leader.guid] = party
    invitations.make_free = make_free
    for _, entry in ipairs(members) do entry.party = party end
    for _, entry in ipairs(members) do
        conduct.tend(entry)
        outbox.tell("party", entry)
    end
    conduct.look_again(party.leader)
    parties.tend(party)
end

-- Whoever is late follows later.
function parties.has_met(party, leader)
    local place = travel.place_of(leader)
    for _, entry in ipairs(clock.now < party.meet_by and party.members or {}) do
        local player = reach(entry)
        if not (player and is_with(player, place)) then return false end
    end
    return true
end

parties.work = round.new(led_by, TEND_MS, MAX_TENDED, parties.tend)

return parties
