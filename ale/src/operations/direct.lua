-- Gives a bot its conduct, and moves it if there is a point.

local refusals = require("base.refusals")
local shapes = require("base.shapes")
local tables = require("base.tables")
local bots = require("game.bots")
local builds = require("game.builds")
local conduct = require("game.conduct")
local landing = require("game.landing")
local upkeep = require("game.upkeep")
local world = require("game.world")
local runner = require("wire.runner")

local expect, refuse = refusals.expect, refusals.refuse
local is_id, is_integer, is_list = shapes.is_id, shapes.is_integer, shapes.is_list
local set_of, unpack = tables.set_of, tables.unpack
local humans, present = world.humans, world.present

local operation = {}

local SIGHT_YARDS, MAX_ASIDE_YARDS = 120, 30
local RECRUITERS = set_of({ "anyone", "guild", "nobody" })

local function read_conduct(given)
    expect(type(given) == "table" and conduct.is_intent(given.intent), "`conduct` needs an intent")
    local function spell(id)
        expect(not id or id == 0 or is_id(id), "`mount` and `companion` are spell ids")
        return is_id(id) and id
    end
    local recruitable_by = given.recruitable_by or "anyone"
    expect(RECRUITERS[recruitable_by], "`recruitable_by` is anyone, guild or nobody")
    if given.upkeep ~= nil then builds.check(given.upkeep) end
    return {
        intent = given.intent, aggressive = given.aggressive ~= false,
        mount = spell(given.mount), companion = spell(given.companion),
        recruitable_by = recruitable_by,
        upkeep = given.upkeep and { spec = given.upkeep.spec, quality = given.upkeep.quality },
    }
end

local function settle(entry, player, wanted, moved)
    local before, ai = entry.conduct, player:GetBotAI()
    if moved or not before or before.intent ~= wanted.intent then
        entry.setting_out = true
        -- It would otherwise walk back to where it was going before.
        if not (entry.fighting or entry.dead) then ai:Reset(true) end
    else
        wanted.companion = before.companion or wanted.companion
        entry.setting_out = entry.setting_out or wanted.mount ~= before.mount
    end
    entry.post = entry.zone
    conduct.assign(entry, wanted)
    conduct.tend(entry)
    -- It may have gained a level while nobody kept it up.
    if not before and player:GetFreeTalentPoints() > 0 then upkeep.note_level(entry) end
    return { who = world.who(entry, player), zone = entry.zone }
end

local function is_watched(player, entry, map, x, y)
    local from_x, from_y = player:GetX(), player:GetY()
    for guid, human in pairs(humans) do
        local watcher = (human.map == map or human.map == entry.map) and GetPlayerByGUID(guid)
        if watcher and (world.is_near(watcher, map, x, y, SIGHT_YARDS)
            or world.is_near(watcher, entry.map, from_x, from_y, SIGHT_YARDS)) then
            return true
        end
    end
    return false
end

local function is_numbers(list, count)
    return is_list(list, function(value) return type(value) == "number" end) and #list == count
end

local function is_point(point)
    return is_numbers(point, 4) and is_integer(point[1], 0, 65535)
end

local function is_stand(stand)
    return is_numbers(stand, 3) and stand[1] ^ 2 + stand[2] ^ 2 <= MAX_ASIDE_YARDS ^ 2
end

local function move(op, entry, player, wanted)
    local map, x, y = unpack(op.point)
    bots.require_idle(entry, player)
    if not op.in_sight and is_watched(player, entry, map, x, y) then
        refuse("busy", "a human would see %s move", entry.name)
    end
    local has_landed = landing.begin(player, op.point, op.stand)
        or refuse("failed", "the server refused to move %s there", entry.name)
    entry.arriving = op
    runner.after(runner.WAIT_MS, function()
        if entry.arriving == op then entry.arriving = nil end
    end)
    return runner.wait(op, function()
        if present[entry.guid] ~= entry then refuse("absent", "%s logged out", entry.name) end
        local arrived = GetPlayerByGUID(entry.guid)
        if not (arrived and has_landed(arrived)) then return end
        entry.arriving = nil
        return settle(entry, world.look(entry, arrived), wanted, true)
    end, entry.name .. " did not arrive")
end

function operation.run(op)
    local wanted = read_conduct(op.conduct)
    expect(op.point == nil or is_point(op.point), "`point` is [map, x, y, z]")
    expect(op.stand == nil or is_stand(op.stand), "`stand` is [dx, dy, facing], within 30 yards")
    local entry, player = bots.claim(op)
    bots.require_free_of_humans(entry)
    if op.point then return move(op, entry, player, wanted) end
    if entry.arriving then refuse("busy", "%s is in transit", entry.name) end
    return settle(entry, player, wanted, false)
end

return operation
