-- With `loader.idle_alone`, a bot that no human can meet sleeps. Only the tick may call this.

local clock = require("base.clock")
local round = require("base.round")
local world = require("game.world")

local humans, present = world.humans, world.present
local floor = math.floor

local sleep = { wanted = false }

-- More than the server lets anyone see, so a bot is up and about before it comes into view.
local CELL_YARDS = 300
local LOOK_EVERY_MS, MAX_WOKEN = 250, 40
local TRY_EVERY_MS, MAX_TRIED = 2000, 20
-- After a human has left a place or spoken to the bot; after an operation of realmctl's.
local LINGER_MS, SETTLE_MS = 60000, 1000

-- A spot is where a human meets a bot: a cell of the map, a zone, or a guild. Each is a number.
local sleepers_at, visited_at = {}, {} -- spot: entries by guid; when a human was last there
local awake, asleep = {}, {} -- guid: the entry of a bot of ours
local newcomers = {}
local looked_at = -math.huge

local function cell(map, x, y)
    return map * 65536 + (floor(x / CELL_YARDS) + 128) * 256 + floor(y / CELL_YARDS) + 128
end

local function zone_spot(zone) return -2 * zone - 1 end
local function guild_spot(guild) return -2 * guild end

local AROUND = { 0, -1, 1, -256, 256, -257, -255, 255, 257 }

local function note_awake(entry, stays_ms)
    for _, spot in ipairs(entry.asleep or {}) do
        local others = sleepers_at[spot]
        others[entry.guid] = nil
        if next(others) == nil then sleepers_at[spot] = nil end
    end
    if entry.asleep or not entry.woken_at then entry.woken_at = clock.now end
    entry.asleep, asleep[entry.guid], awake[entry.guid] = nil, nil, entry
    entry.awake_until = math.max(entry.awake_until or 0, clock.now + stays_ms)
end

function sleep.wake(entry, stays_ms)
    if entry.asleep then RealmctlWake(entry.guid) end
    note_awake(entry, stays_ms or SETTLE_MS)
end

-- For an operator's call.
function sleep.attend(player)
    local entry = present[player:GetGUIDLow()]
    if entry and entry.ours then sleep.wake(entry, LINGER_MS) end
    return player
end

-- For a bot of ours that may sleep from now on.
function sleep.admit(entry)
    if not entry.asleep then awake[entry.guid] = entry end
    entry.woken_at = entry.woken_at or clock.now
end

-- A bot that has just logged in can sleep in this very tick, before its AI has cost anything.
function sleep.welcome(entry)
    sleep.admit(entry)
    newcomers[#newcomers + 1] = RealmctlSleep and sleep.wanted and entry or nil
end

-- The module has woken it already.
function sleep.forget(entry)
    note_awake(entry, 0)
    awake[entry.guid] = nil
end

local function is_needed(entry)
    return entry.with_human or entry.escorting or entry.deserted_at or entry.serving or entry.team
        or entry.walk or entry.arriving or entry.growing or clock.now < (entry.awake_until or 0)
end

local function spots_of(entry, player)
    local spots = entry.in_instance and {}
        or { cell(entry.map, player:GetX(), player:GetY()), zone_spot(entry.zone) }
    if entry.guild ~= 0 then spots[#spots + 1] = guild_spot(entry.guild) end
    return spots
end

local function is_visited(spot)
    return visited_at[spot] and clock.now < visited_at[spot] + LINGER_MS
end

local function try_to_sleep(entry)
    if is_needed(entry) or is_visited(zone_spot(entry.zone)) then return end
    local player = world.look(entry)
    if not (player and GetRandomPlayerbotMgr():GetPlayerBot(entry.guid)) or entry.with_human then
        return
    end
    local spots = spots_of(entry, player)
    for _, spot in ipairs(spots) do
        if is_visited(spot) then return end
    end
    if not RealmctlSleep(player) then return end
    -- The server's own saves stop while it sleeps.
    if clock.now > entry.woken_at + LINGER_MS then player:SaveToDB() end
    entry.asleep, asleep[entry.guid], awake[entry.guid] = spots, entry, nil
    for _, spot in ipairs(spots) do
        sleepers_at[spot] = sleepers_at[spot] or {}
        sleepers_at[spot][entry.guid] = entry
    end
end

-- The nearest come first, since only so many are woken at once.
local function spots_of_humans()
    local near, far = {}, {}
    for guid, entry in pairs(humans) do
        local human = GetPlayerByGUID(guid)
        if human and human:GetInstanceId() == 0 then
            local own = cell(human:GetMapId(), human:GetX(), human:GetY())
            for _, offset in ipairs(AROUND) do near[#near + 1] = own + offset end
            far[#far + 1] = zone_spot(human:GetZoneId())
        end
        far[#far + 1] = guild_spot(human and human:GetGuildId() or entry.guild)
    end
    return near, far
end

local function wake_some(entries, most)
    for _, entry in pairs(entries) do
        if most == 0 then break end
        sleep.wake(entry)
        most = most - 1
    end
    return most
end

local function look_around()
    for _, guid in ipairs(RealmctlDisturbed()) do
        if asleep[guid] then sleep.wake(asleep[guid], LINGER_MS) end
    end
    local most = MAX_WOKEN
    if not sleep.wanted then return wake_some(asleep, most) end
    for _, spots in ipairs({ spots_of_humans() }) do
        for _, spot in ipairs(spots) do
            visited_at[spot] = clock.now
            if sleepers_at[spot] then most = wake_some(sleepers_at[spot], most) end
        end
    end
end

local try_round = round.new(awake, TRY_EVERY_MS, MAX_TRIED, try_to_sleep)

function sleep.work(tick_ms)
    if not (RealmctlSleep and (sleep.wanted or next(asleep))) then return end
    if clock.now >= looked_at + LOOK_EVERY_MS then
        looked_at = clock.now
        look_around()
    end
    while newcomers[1] do
        local entry = table.remove(newcomers)
        if sleep.wanted and awake[entry.guid] == entry then try_to_sleep(entry) end
    end
    if sleep.wanted then try_round(tick_ms) end
end

return sleep
