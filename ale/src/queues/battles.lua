-- Battlegrounds: the humans who wait or fight, and our bots on their way in.

local clock = require("base.clock")
local world = require("game.world")
local posts = require("queues.posts")
local waits = require("queues.waits")

local humans = world.humans
local max, min = math.max, math.min

local battles = {}

local SIDES = { [0] = "alliance", [1] = "horde" }
local JOIN_MS, REMIND_MS, ENTER_MS = 5000, 4000, 30000

local function add_battle(call, battle)
    call.battles[#call.battles + 1] = battle.id
    local taken = { alliance = battle.alliance, horde = battle.horde }
    for _, post in pairs(posts.all) do
        local holds = post.state == "proposed" or post.state == "inside"
        if holds and post.battle == battle.id and post.side then
            taken[post.side] = taken[post.side] - 1
        end
    end
    for side, count in pairs(taken) do
        call.room[side] = call.room[side] + max(battle.size - max(count, 0), 0)
    end
end

local function add_human(call, guid, status, since, counted)
    call.humans[#call.humans + 1] = guid
    local battle, side = status.battle, SIDES[status.side]
    if battle and not counted[battle.id .. " battle"] then
        counted[battle.id .. " battle"] = true
        add_battle(call, battle)
    end
    for _, member in ipairs(battle and {} or status.party) do
        if not counted[member] then call.waiting[side] = call.waiting[side] + 1 end
        counted[member] = true
    end
    if since then call.since = call.since == 0 and since or min(call.since, since) end
end

-- One for each bracket. `guids` are the humans', in order.
function battles.calls(guids)
    local calls, by_bracket, counted = {}, {}, {}
    for _, guid in ipairs(guids) do
        local status, since = RealmctlBattlegroundStatus(guid), nil
        local state = status and status.state or "over"
        if state == "queued" or state == "invited" then
            since = waits.note("battleground", humans[guid], { battleground = status.type })
        else
            waits.finish("battleground", humans[guid], state == "inside")
        end
        if state ~= "over" then
            local bracket = status.type .. " " .. status.low
            if not by_bracket[bracket] then
                calls[#calls + 1] = {
                    humans = {}, battleground = status.type, low = status.low, high = status.high,
                    size = status.size, battles = {}, since = 0,
                    waiting = { alliance = 0, horde = 0 }, room = { alliance = 0, horde = 0 },
                }
                by_bracket[bracket] = calls[#calls]
            end
            add_human(by_bracket[bracket], guid, status, since, counted)
        end
    end
    return calls
end

local function state_when_invited(post, player)
    local waited_ms = post.state == "proposed" and clock.now - post.began or 0
    if player and waited_ms >= (post.remind_after or REMIND_MS) then
        post.remind_after = waited_ms + REMIND_MS
        player:GetBotAI():DoSpecificAction("bg status check", true)
    end
    return waited_ms < ENTER_MS and "proposed" or "stuck"
end

-- `player` is nil while it is between maps.
function battles.state_of(post, player)
    local entry = post.entry
    local status = RealmctlBattlegroundStatus(entry.guid)
    if not status then
        if post.state == "idle" and clock.now < post.began + JOIN_MS then return "idle" end
        -- Playerbots takes it out as soon as the battle is over.
        return post.state == "inside" and "spent" or "stuck"
    end
    post.battle, post.side = status.battle and status.battle.id, SIDES[status.side]
    if status.state == "over" then return "spent" end
    if status.state ~= "inside" then
        if player then posts.shelter(entry, player) end
        return status.state == "queued" and "queued" or state_when_invited(post, player)
    end
    if player and entry.in_instance then
        posts.expose(entry)
        -- Only now does Playerbots give it the tactics of this battleground.
        if not post.arrived then player:GetBotAI():ResetStrategies() end
        post.arrived = true
    end
    return "inside"
end

return battles
