-- The Dungeon Finder: the humans in it, and our bots on their way through it.

local clock = require("base.clock")
local world = require("game.world")
local posts = require("queues.posts")
local waits = require("queues.waits")

local humans = world.humans

local dungeons = {}

local NON_COMBAT = 1
local FACTIONS = { [0] = "alliance", [1] = "horde" }
local STATES = { queued = "queued", proposed = "proposed", dungeon = "running" }
local LOST_YARDS = 150
-- How long it is left to come by itself, and when it is given up: before it has arrived, and after.
local FETCH_MS, GIVE_UP_MS = { 3000, 20000 }, { 20000, 60000 }
local FETCH_EVERY_MS = 4000

local function humans_among(members)
    local found = {}
    for _, member in ipairs(members) do
        if humans[member.guid] then found[#found + 1] = member.guid end
    end
    return found
end

local function faction_of(entry)
    local player = not entry.faction and GetPlayerByGUID(entry.guid)
    if player then entry.faction = FACTIONS[player:GetTeam()] end
    return entry.faction
end

local function describe(entry, status, since)
    local call = {
        humans = humans_among(status.members), faction = faction_of(entry), name = status.name,
        state = STATES[status.state] or "inside", members = {}, roles = {},
        dungeons = status.dungeons, since = since, matched = status.group ~= nil, avoids = {},
    }
    for place, member in ipairs(status.members) do
        call.members[place], call.roles[place] = member.guid, member.roles
    end
    return call
end

local function note_ignores(call, earlier)
    for _, other in ipairs(earlier) do
        for _, stranger in ipairs(other.state == "queued" and other.humans or {}) do
            for _, guid in ipairs(call.humans) do
                if RealmctlFinderIgnores(guid, stranger) then
                    call.avoids[#call.avoids + 1] = stranger
                end
            end
        end
    end
end

-- One for each group. `guids` are the humans', in order.
function dungeons.calls(guids)
    local calls, told = {}, {}
    for _, guid in ipairs(guids) do
        local entry, status, since = humans[guid], RealmctlFinderStatus(guid), 0
        if status and (status.state == "queued" or status.state == "proposed") then
            since = waits.note("dungeon", entry, { text = status.name })
        else
            waits.finish("dungeon", entry, status ~= nil and status.state == "dungeon")
        end
        if status and not told[guid] and faction_of(entry) then
            local call = describe(entry, status, since)
            for _, human in ipairs(call.humans) do told[human] = true end
            if call.state == "queued" then note_ignores(call, calls) end
            calls[#calls + 1] = call
        end
    end
    return calls
end

-- A living human of the group who is in its dungeon.
local function guide_in(status)
    local dungeon = status.dungeons[1]
    for _, guid in ipairs(dungeon and humans_among(status.members) or {}) do
        local human = GetPlayerByGUID(guid)
        if human and human:GetMapId() == dungeon.map and human:IsAlive() then return human end
    end
end

-- One that a human has told to stay behind is not lost.
local function is_lost(player, guide)
    if player:GetInstanceId() ~= guide:GetInstanceId() then return true end
    return not (world.is_near(player, guide:GetMapId(), guide:GetX(), guide:GetY(), LOST_YARDS)
        or player:IsInCombat() or guide:IsInCombat())
        and player:GetBotAI():HasStrategy("follow", NON_COMBAT)
end

-- Returns false once it is given up.
local function keep_with(post, player, guide)
    if not (guide and is_lost(player, guide)) then
        post.lost_at = nil
        return true
    end
    post.lost_at = post.lost_at or clock.now
    local stage, lost_ms = post.arrived and 2 or 1, clock.now - post.lost_at
    if lost_ms >= FETCH_MS[stage] and clock.now >= (post.fetch_at or 0) then
        post.fetch_at = clock.now + FETCH_EVERY_MS
        posts.shelter(post.entry, player)
        RealmctlFinderTeleport(player, guide)
    end
    return lost_ms < GIVE_UP_MS[stage]
end

-- The game draws the leader by lot, and a bot would never queue again or mark a target.
local function hand_over_lead(player, human)
    local group = player:GetGroup()
    if group and group:IsLeader(player:GetGUID()) then group:SetLeader(GetPlayerGUID(human)) end
end

local function state_in_group(post, player, status)
    post.human = humans_among(status.members)[1]
    if not (post.human and player) then return post.human and "inside" or "spent" end
    posts.expose(post.entry)
    post.arrived = post.arrived or post.entry.in_instance
    hand_over_lead(player, post.human)
    return keep_with(post, player, guide_in(status)) and "inside" or "stuck"
end

-- `player` is nil while it is between maps.
function dungeons.state_of(post, player)
    local status = RealmctlFinderStatus(post.entry.guid)
    post.human = nil
    if not status then return "stuck" end
    if status.group then return state_in_group(post, player, status) end
    if player then posts.shelter(post.entry, player) end
    return status.state
end

return dungeons
