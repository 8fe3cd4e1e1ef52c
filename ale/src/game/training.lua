-- A bot's skills, and what trainers teach it.

local settings = require("base.settings")

local training = {}

local FREE_PROFESSIONS_FIELD = 1021
local MAX_RANKS = 20
local RIDING_SPELLS = { 33388, 33391, 34090, 34091, 54197 }
local PRIMARY_PROFESSIONS = { 164, 165, 171, 182, 186, 197, 202, 333, 393, 755, 773 }

function training.set_skill(player, id, step, value, limit)
    if settings.module() then return RealmctlSetSkill(player, id, step, value, limit) end
    player:SetSkill(id, step, value, limit)
end

-- The factory unlearns all riding first, and teaches only some of it again.
function training.raise_class_skills(player, factory)
    local known = {}
    for _, spell in ipairs(RIDING_SPELLS) do known[spell] = player:HasSpell(spell) end
    factory:InitSkills()
    for _, spell in ipairs(RIDING_SPELLS) do
        if known[spell] and not player:HasSpell(spell) then player:LearnSpell(spell) end
    end
end

-- A premade spec can leave points over, and later builds of Playerbots come with none.
function training.learn_talents(player, factory, spec, afresh)
    if spec then factory:InitTalentsBySpecNo(player, spec, afresh) end
    if player:GetFreeTalentPoints() > 0 then factory:InitTalentsTree(true, true, false) end
end

function training.count_spells(player)
    return #player:GetSpells()
end

local function learn_every_rank(player, factory)
    factory:InitClassSpells()
    -- A rank needs the one before it, and each call goes through the trainers' lists once.
    for _ = 1, MAX_RANKS do
        local known = training.count_spells(player)
        factory:InitAvailableSpells()
        if training.count_spells(player) == known then break end
    end
end

-- The factory visits trade trainers too, who would fill any free slot with their own profession.
function training.visit_trainers(player, factory)
    local free = player:GetUInt32Value(FREE_PROFESSIONS_FIELD)
    player:SetUInt32Value(FREE_PROFESSIONS_FIELD, 0)
    local ok, problem = pcall(learn_every_rank, player, factory)
    player:SetUInt32Value(FREE_PROFESSIONS_FIELD, free)
    if not ok then error(problem, 0) end
end

-- Unlearns professions that are not wanted, while the bot has more than any player may. Returns
-- whether there was one.
function training.drop_surplus_professions(player, wanted)
    local known = {}
    for _, id in ipairs(PRIMARY_PROFESSIONS) do
        if player:HasSkill(id) then known[#known + 1] = id end
    end
    local surplus, dropped = #known - settings.max_professions(), false
    for _, id in ipairs(known) do
        if surplus > 0 and not wanted[id] then
            training.set_skill(player, id, 0, 0, 0)
            surplus, dropped = surplus - 1, true
        end
    end
    return dropped
end

return training
