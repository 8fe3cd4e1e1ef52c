-- Holds a bot to an earlier era. Playerbots knows only the last one, so what it teaches too early
-- is taken back at once. What the bot had before stays. Without limits, each is the plain call.

local expect = require("base.refusals").expect
local shapes = require("base.shapes")
local training = require("game.training")

local is_id, is_integer, is_list = shapes.is_id, shapes.is_integer, shapes.is_list

local era = {}

local NO_XP_GAIN = 0x02000000
local PROFESSIONS = { 129, 164, 165, 171, 182, 185, 186, 197, 202, 333, 356, 393, 755, 773 }
-- A trainer teaches the next rank from 25 points below the limit.
local RANK, SHORT_OF_NEXT_RANK = 75, 26

local function is_spell_and_level(pair)
    return is_list(pair, is_id) and #pair == 2
end

function era.check(limits)
    expect(limits == nil or type(limits) == "table" and is_integer(limits.level, 1, 100)
        and is_integer(limits.skill, RANK, 450) and is_list(limits.not_before, is_spell_and_level)
        and is_list(limits.mounts, is_spell_and_level), "`era` is malformed")
end

local function without_early_spells(player, factory, limits, teach)
    local level, early = player:GetLevel(), {}
    for _, pair in ipairs(limits and limits.not_before or {}) do
        if pair[2] > level and not player:HasSpell(pair[1]) then early[#early + 1] = pair[1] end
    end
    local ok, problem = pcall(teach, player, factory)
    for _, spell in ipairs(early) do
        if player:HasSpell(spell) then player:RemoveSpell(spell) end
    end
    if not ok then error(problem, 0) end
end

function era.raise_class_skills(player, factory, limits)
    without_early_spells(player, factory, limits, training.raise_class_skills)
end

-- Unlearning a profession's rank would set the skill back to 1, so the trainers are kept from
-- offering it instead.
function era.visit_trainers(player, factory, limits)
    local lowered = {}
    local function set(id, value)
        training.set_skill(player, id, math.floor(limits.skill / RANK), value, limits.skill)
    end
    for _, id in ipairs(limits and PROFESSIONS or {}) do
        local value, safe = player:GetPureSkillValue(id), limits.skill - SHORT_OF_NEXT_RANK
        if value > safe and player:GetPureMaxSkillValue(id) == limits.skill then
            lowered[id] = value
            set(id, safe)
        end
    end
    local ok, problem =
        pcall(without_early_spells, player, factory, limits, training.visit_trainers)
    for id, value in pairs(lowered) do set(id, value) end
    if not ok then error(problem, 0) end
end

function era.teach_mounts(player, factory, limits)
    if not limits then return factory:InitMounts() end
    for _, pair in ipairs(limits.mounts) do
        if pair[2] <= player:GetLevel() and not player:HasSpell(pair[1]) then
            player:LearnSpell(pair[1])
        end
    end
end

-- For a server whose own MaxPlayerLevel is higher. Every login clears the flag.
function era.hold_at_cap(entry, player, limits)
    local capped = limits ~= nil and player:GetLevel() >= limits.level
    if capped then
        player:SetPlayerFlag(NO_XP_GAIN)
    elseif entry.capped then
        player:RemovePlayerFlag(NO_XP_GAIN)
    end
    entry.capped = capped
end

return era
