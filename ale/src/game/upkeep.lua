-- What Playerbots does for its random bots alone: supplies, a pet, and all that comes with a level.
-- It goes on in a human's group and in an instance, where it matters most.

local Queue = require("base.queue")
local round = require("base.round")
local conduct = require("game.conduct")
local era = require("game.era")
local gear = require("game.gear")
local sleep = require("game.sleep")
local training = require("game.training")
local world = require("game.world")

local present = world.present

local upkeep = {}

local RESTOCK_MS = 600000
local AMMO_FIELD = 1198

local levelled = Queue.new()

-- The player and its factory, if the bot is to be kept up and has its hands free.
local function at_leisure(entry)
    local wanted = not entry.asleep and entry.conduct and entry.conduct.upkeep
    local player = wanted and world.look(entry)
    if not (player and player:GetBotAI()) or entry.dead or entry.fighting or entry.in_transit
        or entry.arriving or player:IsCasting() or player:GetTrader() then
        return nil
    end
    return player, CreatePlayerbotFactory(player, entry.level, wanted.quality or 0)
end

function upkeep.restock(player, factory)
    local ammo = player:GetUInt32Value(AMMO_FIELD)
    factory:InitAmmo()
    -- Each outgrown kind would keep six slots for good.
    if ammo ~= 0 and ammo ~= player:GetUInt32Value(AMMO_FIELD) then
        player:RemoveItem(ammo, player:GetItemCount(ammo))
    end
    factory:InitReagents()
    factory:InitConsumables()
    factory:InitPotions()
    -- For a pet that is out, this would undo a human's orders about its spells.
    if not player:GetPet() then
        factory:InitPet()
        factory:InitPetTalents()
    end
    player:DurabilityRepairAll(false)
end

local function spend_talent_points(entry, player, factory)
    if player:GetFreeTalentPoints() == 0 then return end
    local tab = player:GetMostPointsTalentTree()
    training.learn_talents(player, factory, entry.conduct.upkeep.spec, false)
    -- Its way of fighting follows from its talents, but a human's orders stand.
    if tab ~= player:GetMostPointsTalentTree() and not entry.with_human then
        conduct.reset_strategies(entry, player:GetBotAI())
    end
end

local function grow(entry, player, factory)
    spend_talent_points(entry, player, factory)
    local limits = entry.conduct.upkeep.era
    era.hold_at_cap(entry, player, limits)
    era.raise_class_skills(player, factory, limits)
    era.visit_trainers(player, factory, limits)
    -- Only a clearly better item takes the place of one, which goes to the bags.
    gear.dress(player, entry.conduct.upkeep, function(maker) maker:InitEquipment(true, false) end)
    gear.add_extras(player, entry.conduct.upkeep)
    era.teach_mounts(player, factory, limits)
    factory:InitFood()
    factory:InitPetTalents()
    upkeep.restock(player, factory)
end

function upkeep.note_level(entry)
    if entry.conduct and not entry.growing then
        entry.growing = true
        levelled:push(entry)
    end
end

-- One bot in a tick, since the server takes milliseconds over it.
local function grow_next()
    local entry = levelled:size() > 0 and levelled:pop()
    if not (entry and entry.growing and present[entry.guid] == entry) then return end
    if entry.asleep then sleep.wake(entry) end
    local player, factory = at_leisure(entry)
    if player or not entry.conduct.upkeep then entry.growing = false else levelled:push(entry) end
    if player then grow(entry, player, factory) end
end

local restock_round = round.new(present, RESTOCK_MS, 1, function(entry)
    local player, factory = at_leisure(entry)
    if not player then return end
    era.hold_at_cap(entry, player, entry.conduct.upkeep.era)
    upkeep.restock(player, factory)
end)

function upkeep.work(tick_ms)
    grow_next()
    restock_round(tick_ms)
end

return upkeep
