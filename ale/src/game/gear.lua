-- Gear up to an item level, and what goes with it: enchants, gems, glyphs and attunements.

local refuse = require("base.refusals").refuse
local settings = require("base.settings")
local set_of = require("base.tables").set_of
local kit = require("game.kit")

local gear = {}

local LAST_WORN_SLOT, UNCOMMON, RARE, LEGENDARY = 17, 2, 3, 5
local NO_XP_GAIN = 0x02000000
local STOCK_ATTUNEMENTS = "10279,10277,10282,10283,10284,10285,10296,10297,10298,11481,11482,"
    .. "11488,11490,11492,10901,10888,10445,10985"

local function quality_of(wanted)
    -- With no quality, the factory takes the server's limits in place of ours.
    if wanted.item_level and (wanted.quality or 0) == 0 then
        return tonumber(settings.playerbots("RandomGearQualityLimit")) or RARE
    end
    return wanted.quality or 0
end

-- Playerbots' limit is on a score: the item level, and a tenth more for each grade of quality.
local function factory(player, wanted, grade)
    local quality = quality_of(wanted)
    if not wanted.item_level then
        return CreatePlayerbotFactory(player, player:GetLevel(), quality)
    end
    local weight = 1.1 ^ math.min(grade or quality, LEGENDARY)
    local score = math.floor(wanted.item_level * weight + 0.001)
    return CreatePlayerbotFactory(player, player:GetLevel(), quality, score)
end

local function worn_guids(player)
    local guids = {}
    for slot = 0, LAST_WORN_SLOT do
        local item = player:GetEquippedItemBySlot(slot)
        if item then guids[item:GetGUIDLow()] = true end
    end
    return guids
end

local function drop_new_above(player, item_level, its_own)
    local dropped = false
    for slot = 0, LAST_WORN_SLOT do
        local item = player:GetEquippedItemBySlot(slot)
        if item and not its_own[item:GetGUIDLow()] and item:GetItemLevel() > item_level then
            player:RemoveItem(item, item:GetCount())
            dropped = true
        end
    end
    return dropped
end

-- Calls `choose` with a factory. A score lets through lesser items of a higher level, so those
-- are taken back, and their slots filled again under a lower one. What it wore before is kept.
function gear.dress(player, wanted, choose)
    local its_own = wanted.item_level and worn_guids(player)
    choose(factory(player, wanted))
    if not its_own then return end
    for grade = math.min(quality_of(wanted), LEGENDARY) - 1, UNCOMMON, -1 do
        if not drop_new_above(player, wanted.item_level, its_own) then return end
        kit.mend(player, factory(player, wanted, grade), kit.inspect(player), true)
    end
end

-- The server would crash on a quest that its world database lacks.
local function can_attune()
    local listed = tostring(settings.playerbots("AttunementQuests"))
    for id in (listed == "" and STOCK_ATTUNEMENTS or listed):gmatch("[0-9]+") do
        if not GetQuest(tonumber(id)) then return false end
    end
    return true
end

-- Their experience could take it to the last level, and a Realm First with it.
local function attune(player, maker, fixed_level)
    player:SetPlayerFlag(NO_XP_GAIN)
    maker:InitAttunementQuests()
    if not fixed_level then player:RemovePlayerFlag(NO_XP_GAIN) end
end

-- Before anything is changed, or each new try would dress it again.
function gear.require_calls(player, wanted)
    if wanted.extras and not factory(player, wanted).InitAttunementQuests then
        refuse("unsupported", "this build has no calls for enchants, glyphs or attunements; "
            .. "run `realmctl module install`, and build the worldserver again")
    end
end

-- Returns whether any was wanted.
function gear.add_extras(player, wanted)
    if not (wanted.extras and wanted.extras[1]) then return false end
    local extras, maker = set_of(wanted.extras), factory(player, wanted)
    if extras.enchants then maker:ApplyEnchantAndGems() end
    if extras.glyphs then maker:InitGlyphs(false) end
    if extras.attunements and can_attune() then attune(player, maker, wanted.fixed_level) end
    return true
end

return gear
