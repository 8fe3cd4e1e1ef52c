-- Plot armor: no hit kills a protected character.

local clock = require("base.clock")
local files = require("base.files")
local log = require("base.log")
local text = require("base.text")
local world = require("game.world")
local outbox = require("wire.outbox")

local complain, safely = log.complain, log.safely
local armored, present, protected = world.armored, world.present, world.protected
local concat = table.concat

local armor = { names = {} }

local PLAYER_TYPE = 4
local REPORT_EVERY_MS, CHECK_EVERY_MS = 10000, 1000
local checked_at = 0

local function names_in(content)
    local names = {}
    for name in content:gsub("^\239\187\191", ""):gmatch("[A-Za-z\128-\255]+") do
        names[#names + 1] = name
    end
    return names
end

function armor.protect(names)
    armor.names = names
    for key in pairs(protected) do protected[key] = nil end
    for _, list in ipairs({ names, armor.always }) do
        for _, name in ipairs(list) do protected[text.fold(name)] = true end
    end
    for guid, entry in pairs(present) do
        armored[guid] = protected[entry.key] and entry or nil
    end
end

-- The new list is whole before the old one goes. Windows won't rename onto a file.
function armor.save(names)
    local path = files.path("protected.txt")
    local problem = files.write(path .. ".new", concat(names, "\n") .. "\n")
    if not problem and not os.rename(path .. ".new", path) then
        os.remove(path)
        os.rename(path .. ".new", path)
    end
    return problem
end

local function report_hit(entry, player, damage)
    if clock.now >= (entry.hit_reported_at or -math.huge) + REPORT_EVERY_MS then
        entry.hit_reported_at = clock.now
        outbox.tell("armor", entry, player, { damage = damage })
    end
end

-- Runs for every hit on the realm. A creature can have the same low guid as a player.
local function on_damage(_, _, target, damage)
    local entry = armored[target:GetGUIDLow()]
    if not entry or target:GetTypeId() ~= PLAYER_TYPE then return end
    local health = target:GetHealth()
    if health > 0 and damage >= health then
        safely(report_hit, entry, target, damage)
        return health - 1
    end
end

function armor.report_death(entry, player)
    if armored[entry.guid] and not entry.mourned then
        entry.mourned = true
        outbox.tell("protected_died", entry, player)
    end
end

-- Some deaths fire no hook at all.
function armor.work()
    if clock.now < checked_at + CHECK_EVERY_MS then return end
    checked_at = clock.now
    for guid, entry in pairs(armored) do
        local player = GetPlayerByGUID(guid)
        if player and player:IsAlive() then
            entry.mourned = false
        elseif player then
            armor.report_death(entry, player)
        end
    end
end

function armor.start()
    local path = files.path("protected.txt")
    armor.always = names_in(tostring(GetConfigValue("AzerothAI.ProtectedCharacter")))
    armor.protect(names_in(files.read(path) or files.read(path .. ".new") or ""))
    local from_players = pcall(RegisterPlayerEvent, 66, on_damage)
    local from_creatures = pcall(RegisterAllCreatureEvent, 7, on_damage)
    armor.works = from_players and from_creatures
    if not armor.works then
        complain("armor", "plot armor is off: this mod-ale has no damage hooks. Update it.")
    end
end

return armor
