-- Brings a bot to its build, and repairs it. `basics` are class spells, weapon skills, bags,
-- supplies and a pet. Unless `fixed_level` is false, `repair` also lowers a level that is too high.

local expect = require("base.refusals").expect
local is_list = require("base.shapes").is_list
local tables = require("base.tables")
local bots = require("game.bots")
local builds = require("game.builds")
local conduct = require("game.conduct")
local era = require("game.era")
local gear = require("game.gear")
local kit = require("game.kit")
local sleep = require("game.sleep")
local training = require("game.training")
local upkeep = require("game.upkeep")
local world = require("game.world")

local set_of, unpack = tables.set_of, tables.unpack
local concat, format, max = table.concat, string.format, math.max

local operation = {}

local NO_XP_GAIN = 0x02000000
local TALENTS_FROM, MANA = 10, 0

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
        training.learn_talents(player, factory(job), build.spec, afresh)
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

local function is_training(job)
    return job.apply.basics or job.apply.repair or job.levelled
end

local function raise_class_skills(job)
    if not is_training(job) then return false end
    local level, tried = job.player:GetLevel(), job.entry.tried
    if job.apply.basics or job.levelled or (tried.level or level) ~= level then
        era.raise_class_skills(job.player, factory(job), job.build.era)
        tried.abilities = nil
    end
    tried.level = level
    return false
end

-- After the professions, since a trainer's recipes depend on them.
local function learn_abilities(job)
    if not is_training(job) then return false end
    local function count() return training.count_spells(job.player) end
    return try_once(job, "abilities", count, function()
        era.visit_trainers(job.player, factory(job), job.build.era)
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
    local player, raised, wanted = job.player, false, {}
    for _, skill in ipairs(job.build.skills or {}) do
        local id, step, value, limit = unpack(skill)
        wanted[id] = true
        local has, has_limit = player:GetPureSkillValue(id), player:GetPureMaxSkillValue(id)
        if has < value or has_limit < limit then
            training.set_skill(player, id, step, max(has, value), max(has_limit, limit))
            raised = player:GetPureSkillValue(id) > has
                or player:GetPureMaxSkillValue(id) > has_limit or raised
        end
    end
    return job.build.skills and training.drop_surplus_professions(player, wanted) or raised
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
        gear.dress(player, job.build, function(maker) maker:InitEquipment(false, false) end)
        return true
    end
    if not job.apply.repair or kit.is_sound(player) then return false end
    local found = kit.inspect(player)
    local function describe() return player:GetLevel() .. ":" .. concat(found.bad, " ") end
    return try_once(job, "gear", describe, function()
        gear.dress(player, job.build, function(maker) kit.mend(player, maker, found) end)
        found = kit.inspect(player)
    end)
end

-- Enchants go with the gear, glyphs with the talents, and attunements with the level.
local function add_extras(job)
    local changed = job.changed
    return (job.apply.extras or changed.gear or changed.talents or changed.level)
        and gear.add_extras(job.player, job.build)
end

-- Last, because ammunition depends on the weapon, and a mount is added if none is known.
local function supply(job)
    if not job.apply.basics then return false end
    local maker = factory(job)
    era.teach_mounts(job.player, maker, job.build.era)
    upkeep.restock(job.player, maker)
    return true
end

-- New gear raises only the maximum, so the bot would start by sitting down to eat and drink.
local function refresh(job)
    local player = job.player
    if job.changed.gear and not job.entry.fighting then
        player:SetHealth(player:GetMaxHealth())
        player:SetPower(player:GetMaxPower(MANA), MANA)
    end
    return false
end

local STEPS = {
    { "level", set_level }, { "xp", hold_xp }, { "talents", set_talents },
    { "class skills", raise_class_skills }, { "spells", learn_spells }, { "skills", raise_skills },
    { "abilities", learn_abilities }, { "backpack", clean_backpack }, { "gear", set_gear },
    { "extras", add_extras }, { "basics", supply }, { "refresh", refresh },
}

function operation.run(op)
    builds.check(op.build)
    expect(is_list(op.apply or {}), "`apply` is a list")
    -- Nearly every check finds nothing, and waking a bot wakes the creatures around it.
    local only_checks = op.apply and #op.apply == 1 and op.apply[1] == "repair"
    local entry, player, ai = bots.claim(op, only_checks)
    local job = {
        entry = entry, player = player, ai = ai,
        build = op.build, apply = set_of(op.apply or {}), changed = {},
    }
    local value, class = { repaired = {} }, player:GetClass()
    if (op.build.class or class) ~= class then
        value.wrong_class = class
    else
        bots.require_free_of_humans(entry)
        -- The dead can't put anything on.
        if job.apply.repair or entry.dead then bots.require_idle(entry, player) end
        gear.require_calls(player, op.build)
        entry.tried = entry.tried or {}
        for _, step in ipairs(STEPS) do
            if step[2](job) then
                job.changed[step[1]], value.repaired[#value.repaired + 1] = true, step[1]
            end
        end
        -- A level that was set here has had all that the build wants for it.
        if job.levelled then entry.growing = false end
        if #value.repaired > 0 then
            sleep.wake(entry)
            player:SaveToDB()
        end
    end
    value.who = world.who(entry, player)
    return value
end

return operation
