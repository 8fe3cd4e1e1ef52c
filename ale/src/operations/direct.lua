-- Gives a bot its conduct, and moves it if there is a point.

local refusals = require("base.refusals")
local shapes = require("base.shapes")
local tables = require("base.tables")
local bots = require("game.bots")
local builds = require("game.builds")
local conduct = require("game.conduct")
local landing = require("game.landing")
local parties = require("game.parties")
local travel = require("game.travel")
local upkeep = require("game.upkeep")
local walking = require("game.walking")
local world = require("game.world")

local expect, refuse = refusals.expect, refusals.refuse
local is_id = shapes.is_id
local set_of, unpack = tables.set_of, tables.unpack

local operation = {}

local MAX_ASIDE_YARDS, NORMAL = 30, 0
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
        upkeep = given.upkeep and {
            spec = given.upkeep.spec, quality = given.upkeep.quality, era = given.upkeep.era,
            item_level = given.upkeep.item_level, extras = given.upkeep.extras,
        },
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
    -- Whether a visit is over is for realmctl to say.
    entry.post = wanted.intent ~= "dungeon" and entry.zone
    if wanted.intent == "paused" then walking.stop(entry) end
    conduct.assign(entry, wanted)
    conduct.tend(entry)
    -- It may have gained a level while nobody kept it up.
    if not before and player:GetFreeTalentPoints() > 0 then upkeep.note_level(entry) end
    return { who = world.who(entry, player), zone = entry.zone }
end

local function is_stand(stand)
    return travel.is_numbers(stand, 3) and stand[1] ^ 2 + stand[2] ^ 2 <= MAX_ASIDE_YARDS ^ 2
end

-- A group goes to the instance that its leader is bound to, which may be one that is cleared.
-- Only once, since the others may be inside when it comes a second time.
local function prepare_visit(entry, player, map)
    if not (entry.party and entry.party.leader == entry) then
        refuse("busy", "%s leads no party", entry.name)
    end
    if not parties.has_met(entry.party, player) then
        refuse("busy", "%s waits for its party", entry.name)
    end
    if not entry.party.unbound then player:UnbindInstance(map, NORMAL) end
    entry.party.unbound = true
end

local function arrive(op, entry, player, wanted, walks_on)
    local value = settle(entry, player, wanted, true)
    if walks_on then walking.go_to(entry, unpack(op.point, 2, 3)) end
    if entry.party then parties.tend(entry.party) end
    return value
end

local function move(op, entry, player, wanted)
    bots.require_idle(entry, player)
    if wanted.intent == "dungeon" then prepare_visit(entry, player, op.point[1]) end
    local has_landed, walks_on = travel.begin(entry, player, op)
    if not has_landed then return arrive(op, entry, player, wanted, true) end
    return landing.await(op, entry, has_landed, function(arrived)
        if walks_on and not walking.can_set_out(arrived) then
            refuse("failed", "%s finds no way on from where it landed", entry.name)
        end
        return arrive(op, entry, arrived, wanted, walks_on)
    end)
end

function operation.run(op)
    local wanted = read_conduct(op.conduct)
    expect(op.point == nil or travel.is_point(op.point), "`point` is [map, x, y, z]")
    expect(op.stand == nil or is_stand(op.stand), "`stand` is [dx, dy, facing], within 30 yards")
    travel.check(op.walk)
    local entry, player = bots.claim(op)
    bots.require_free_of_humans(entry)
    if op.point then return move(op, entry, player, wanted) end
    if entry.arriving then refuse("busy", "%s is in transit", entry.name) end
    return settle(entry, player, wanted, false)
end

return operation
