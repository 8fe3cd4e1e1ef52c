-- Keeps a bot to its conduct: where it is, what it does there, and who may recruit it.

local round = require("base.round")
local set_of = require("base.tables").set_of
local bots = require("game.bots")
local escort = require("game.escort")
local invitations = require("game.invitations")
local world = require("game.world")
local outbox = require("wire.outbox")
local runner = require("wire.runner")

local present = world.present
local concat = table.concat

local conduct = {}

local COMBAT, NON_COMBAT = 0, 1
local SWEEP_MS, MAX_SWEPT = 30000, 10
local SECOND_LOOKS_MS = { 250, 1000, 2500, 5000, 11000 }

local MANAGED = {
    "new rpg", "grind", "rpg", "move random", "stay", "follow", "passive", "pvp", "mount",
}
-- No intent is `passive`: a passive bot does not defend itself.
local STRATEGIES = {
    quest = set_of({ "new rpg", "grind", "pvp", "mount" }),
    grind = set_of({ "grind", "move random", "pvp", "mount" }),
    wander = set_of({ "move random", "pvp", "mount" }),
    town = set_of({ "rpg", "pvp", "mount" }),
    tavern = set_of({ "stay", "pvp" }),
    rest = set_of({ "stay", "pvp" }),
    dungeon = set_of({ "grind", "move random" }),
    paused = set_of({ "stay" }),
}
-- In place of its intent's. A bot that is told to `stay` stops any walk that it is sent on.
local WALKING, FOLLOWING = {}, set_of({ "follow", "pvp", "mount" })
local STARTS_FIGHTS = set_of({ "grind", "pvp" })

function conduct.is_intent(intent)
    return STRATEGIES[intent] ~= nil
end

local function leader_of(entry)
    return entry.party and entry.party.leader ~= entry and entry.party.leader
end

local function wants(entry, strategy)
    local wanted = entry.conduct
    local strategies = entry.walk and WALKING or leader_of(entry) and FOLLOWING
        or STRATEGIES[wanted.intent]
    return strategies[strategy] == true
        and (wanted.aggressive or wanted.intent == "dungeon" or not STARTS_FIGHTS[strategy])
end

local function lost_strategies(entry, ai)
    local changes = {}
    for _, strategy in ipairs(MANAGED) do
        local on = wants(entry, strategy)
        if ai:HasStrategy(strategy, NON_COMBAT) ~= on then
            changes[#changes + 1] = (on and "+" or "-") .. strategy
        end
    end
    return changes[1] and concat(changes, ",")
end

-- Returns whether the bot has its strategies now.
local function set_strategies(entry, ai)
    local changes = lost_strategies(entry, ai)
    if ai:HasStrategy("passive", COMBAT) then ai:ChangeStrategy("-passive", COMBAT) end
    if not changes then return true end
    ai:ChangeStrategy(changes, NON_COMBAT)
    return not lost_strategies(entry, ai)
end

function conduct.reset_strategies(entry, ai)
    ai:ResetStrategies()
    if entry.conduct then set_strategies(entry, ai) end
end

local function use_spell(player, spell)
    if not player:HasSpell(spell) then player:LearnSpell(spell) end
    player:CastSpell(player, spell, true)
end

-- Playerbots dismounts for a fight, and mounts again by itself.
local function saddle(wanted, player)
    if player:IsFlying() then return end
    if wanted.mount or not STRATEGIES[wanted.intent].mount then player:Dismount() end
    if wanted.mount then use_spell(player, wanted.mount) end
end

-- A companion is lost by a death or a change of map.
local function accompany(entry, player)
    local spell = entry.conduct.companion
    if spell and (entry.summoned ~= spell or GetGUIDLow(player:GetCritterGUID()) == 0) then
        entry.summoned = spell
        use_spell(player, spell)
    end
end

local function equip_for_walk(entry, player)
    if not (entry.setting_out or entry.conduct.companion) then return end
    if bots.occupation(entry, player) then return end
    accompany(entry, player)
    -- A follower mounts when its leader does.
    if entry.setting_out and not leader_of(entry) then saddle(entry.conduct, player) end
    entry.setting_out = false
end

-- In its next few turns, a bot that has left a group or founded one resets its own strategies.
function conduct.look_again(entry)
    for _, delay in ipairs(SECOND_LOOKS_MS) do
        runner.after(delay, function()
            if present[entry.guid] == entry then conduct.tend(entry) end
        end)
    end
end

-- Playerbots follows a master, and takes none from a group of bots by itself.
local function follow_leader(entry, ai)
    local head = leader_of(entry)
    local leader = head and GetPlayerByGUID(head.guid)
    if leader and not ai:GetMaster() then ai:SetMaster(leader) end
end

-- Keeps a directed bot to its conduct, and tells realmctl of what only it can put right.
function conduct.tend(entry)
    local player = entry.conduct and not entry.arriving and world.look(entry)
    local ai = player and player:GetBotAI()
    if not ai then return end
    if entry.with_human then return escort.serve(entry, player, ai) end
    if entry.in_instance and not entry.party then return end
    if escort.release(entry, player, ai) then conduct.look_again(entry) end
    follow_leader(entry, ai)
    local settled = set_strategies(entry, ai)
    local astray = entry.post and entry.zone ~= entry.post
        and not (entry.dead or entry.in_transit or entry.walk or leader_of(entry))
    -- Each trouble is told once, or realmctl's answer to it would start a loop.
    if astray or not (settled or entry.stubborn) then
        outbox.tell("unsettled", entry, player)
    end
    entry.stubborn, entry.post = not settled, not astray and entry.post
    equip_for_walk(entry, player)
end

local sweep = round.new(present, SWEEP_MS, MAX_SWEPT, function(entry)
    if not entry.asleep then conduct.tend(entry) end
end)

-- On the corpse run after a few deaths, Playerbots empties a bot's bags, respecs it and sends
-- it anywhere. Raising it as soon as it has released means that there is no corpse run.
local ghosts = {}

function conduct.note_release(entry)
    if entry.conduct then ghosts[entry.guid] = true end
end

local function raise_ghosts()
    for guid in pairs(ghosts) do
        local entry = present[guid]
        local player = entry and entry.conduct and world.look(entry)
        if player or not (entry and entry.conduct) then ghosts[guid] = nil end
        if player and entry.dead
            and not (entry.with_human or entry.in_instance and not entry.party) then
            player:ResurrectPlayer(1, false)
        end
    end
end

function conduct.assign(entry, wanted)
    entry.conduct = wanted
    invitations.reserve(entry, wanted)
end

function conduct.work(tick_ms)
    raise_ghosts()
    invitations.vet()
    sweep(tick_ms)
end

return conduct
