-- Brings a bot to its build, and repairs it.

local refusals = require("base.refusals")
local shapes = require("base.shapes")
local tables = require("base.tables")
local bots = require("game.bots")
local conduct = require("game.conduct")
local kit = require("game.kit")
local world = require("game.world")

local expect, refuse = refusals.expect, refusals.refuse
local is_id, is_integer, is_list = shapes.is_id, shapes.is_integer, shapes.is_list
local set_of, unpack = tables.set_of, tables.unpack
local concat, format, max = table.concat, string.format, math.max

local operation = {}

local NO_XP_GAIN = 0x02000000
local TALENTS_FROM, MAX_RANKS = 10, 20

local function factory(job)
    return CreatePlayerbotFactory(job.player, job.player:GetLevel(), job.build.quality or 0)
end

-- Mending costs the server milliseconds, so it is not tried again on a state that it has
-- already had its go at.
local function try_once(job, part, describe, mend)
    local tried, before = job.entry.tried, describe()
    if tried[part] == before then return false end
    mend()
    tried[part] = describe()
    return tried[part] ~= before
end

-- Each step returns whether it changed something.

local function set_level(job)
    local wanted, level = job.build.level, job.player:GetLevel()
    if not wanted or wanted == level then return false end
    job.levelled = job.apply.level
        or job.apply.repair and (level < wanted or job.build.fixed_level ~= false)
    if job.levelled then job.player:SetLevel(wanted) end
    return job.levelled
end

-- Every login clears the flag, so setting it is not worth reporting.
local function hold_xp(job)
    local player, fixed = job.player, job.build.fixed_level
    if fixed == false then player:RemovePlayerFlag(NO_XP_GAIN) end
    if not fixed then return false end
    player:SetPlayerFlag(NO_XP_GAIN)
    if not job.apply.repair or player:GetXP() == 0 then return false end
    player:SetLevel(player:GetLevel())
    return true
end

local function set_talents(job)
    local player, build = job.player, job.build
    if not build.spec or player:GetLevel() < TALENTS_FROM then return false end
    local function learn(afresh)
        factory(job):InitTalentsBySpecNo(player, build.spec, afresh)
        conduct.reset_strategies(job.entry, job.ai)
    end
    local function is_wrong_tab()
        return build.tab ~= nil and player.GetMostPointsTalentTree ~= nil
            and player:GetMostPointsTalentTree() ~= build.tab
    end
    if job.apply.spec then
        learn(true)
        return true
    end
    if not (job.apply.repair or job.levelled) then return false end
    if player:GetFreeTalentPoints() == 0 and not is_wrong_tab() then return false end
    local function describe()
        local free = player:GetFreeTalentPoints()
        return format("%d %d %s", build.spec, free, tostring(is_wrong_tab()))
    end
    return try_once(job, "talents", describe, function() learn(is_wrong_tab()) end)
end

local function learn_abilities(job)
    local player, tried = job.player, job.entry.tried
    if not (job.apply.basics or job.apply.repair or job.levelled) then return false end
    local level = player:GetLevel()
    if job.apply.basics or job.levelled or (tried.level or level) ~= level then
        factory(job):InitSkills()
        tried.abilities = nil
    end
    tried.level = level
    local function count() return #player:GetSpells() end
    return try_once(job, "abilities", count, function()
        local maker = factory(job)
        maker:InitClassSpells()
        -- A rank needs the one before it, and each call goes through the trainers' lists once.
        for _ = 1, MAX_RANKS do
            local known = count()
            maker:InitAvailableSpells()
            if count() == known then break end
        end
    end)
end

local function learn_spells(job)
    local player, learned = job.player, false
    for _, spell in ipairs(job.build.spells or {}) do
        if not player:HasSpell(spell) then
            player:LearnSpell(spell)
            learned = player:HasSpell(spell) or learned
        end
    end
    return learned
end

local function raise_skills(job)
    local player, raised = job.player, false
    for _, skill in ipairs(job.build.skills or {}) do
        local id, step, value, limit = unpack(skill)
        local has, has_limit = player:GetPureSkillValue(id), player:GetPureMaxSkillValue(id)
        if has < value or has_limit < limit then
            player:SetSkill(id, step, max(has, value), max(has_limit, limit))
            raised = player:GetPureSkillValue(id) > has
                or player:GetPureMaxSkillValue(id) > has_limit or raised
        end
    end
    return raised
end

local function clean_backpack(job)
    return job.apply.repair
        and kit.clean_backpack(job.player, set_of(job.build.keep_items or {}))
end

local function set_gear(job)
    local player = job.player
    if job.apply.basics then factory(job):InitBags(false) end
    if job.apply.gear then
        -- What was worn goes to the bags.
        factory(job):InitEquipment(false, false)
        return true
    end
    if not job.apply.repair then return false end
    local found = kit.inspect(player)
    if #found.bad == 0 then return false end
    local function describe() return player:GetLevel() .. ":" .. concat(found.bad, " ") end
    return try_once(job, "gear", describe, function()
        kit.mend(player, factory(job), found)
        found = kit.inspect(player)
    end)
end

-- Last, because ammunition depends on the weapon, and a mount is added if none is known.
local function supply(job)
    if not job.apply.basics then return false end
    local maker = factory(job)
    maker:InitMounts()
    maker:InitAmmo()
    maker:InitReagents()
    maker:InitPet()
    return true
end

local STEPS = {
    { "level", set_level }, { "xp", hold_xp }, { "talents", set_talents },
    { "abilities", learn_abilities }, { "spells", learn_spells }, { "skills", raise_skills },
    { "backpack", clean_backpack }, { "gear", set_gear }, { "basics", supply },
}

local function is_skill(skill)
    return is_list(skill, function(value) return is_integer(value, 0, 65535) end)
        and #skill == 4
end

-- Playerbots uses some of these as array indexes, unchecked.
local RANGES = {
    class = { 1, 11 }, level = { 1, 100 }, spec = { 0, 19 }, tab = { 0, 2 }, quality = { 0, 7 },
}
local LISTS = { skills = is_skill, spells = is_id, keep_items = is_id }

local function check_build(build)
    expect(type(build) == "table", "`build` is an object")
    for field, range in pairs(RANGES) do
        if build[field] ~= nil and not is_integer(build[field], range[1], range[2]) then
            refuse("invalid", "`%s` is a whole number from %d to %d", field, range[1], range[2])
        end
    end
    for field, is_item in pairs(LISTS) do
        if build[field] ~= nil and not is_list(build[field], is_item) then
            refuse("invalid", "`%s` is malformed", field)
        end
    end
end

function operation.run(op)
    check_build(op.build)
    expect(is_list(op.apply or {}), "`apply` is a list")
    local entry, player, ai = bots.claim(op)
    local job = {
        entry = entry, player = player, ai = ai,
        build = op.build, apply = set_of(op.apply or {}),
    }
    local value, class = { repaired = {} }, player:GetClass()
    if (op.build.class or class) ~= class then
        value.wrong_class = class
    else
        bots.require_free_of_humans(entry)
        -- The dead can't put anything on.
        if job.apply.repair or entry.dead then bots.require_idle(entry, player) end
        entry.tried = entry.tried or {}
        for _, step in ipairs(STEPS) do
            if step[2](job) then value.repaired[#value.repaired + 1] = step[1] end
        end
        if #value.repaired > 0 then player:SaveToDB() end
    end
    value.who = world.who(entry, player)
    return value
end

return operation
