-- Gear and the backpack.

local set_of = require("base.tables").set_of

local kit = {}

local LAST_WORN_SLOT = 17
local BACKPACK, FIRST_POCKET, LAST_POCKET = 255, 23, 38
-- slot: the level from which it should be filled. Off hand and ranged depend on the spec.
local FILLED_FROM = {
    [0] = 30, [1] = 30, [2] = 20, [4] = 5, [5] = 5, [6] = 1, [7] = 5, [8] = 5, [9] = 5,
    [10] = 20, [11] = 20, [12] = 50, [13] = 50, [14] = 5, [15] = 1,
}

local function is_amiss(player, item, slot, level)
    if item then return not player:CanUseItem(item) end
    return level >= (FILLED_FROM[slot] or math.huge)
end

-- Nearly always so, and this keeps nothing of what it looks at.
function kit.is_sound(player)
    local level = player:GetLevel()
    for slot = 0, LAST_WORN_SLOT do
        if is_amiss(player, player:GetEquippedItemBySlot(slot), slot, level) then return false end
    end
    return true
end

-- The slots that are empty or hold what the bot can't use, and the guids of the other items.
function kit.inspect(player)
    local level, found = player:GetLevel(), { bad = {}, fine = {} }
    for slot = 0, LAST_WORN_SLOT do
        local item = player:GetEquippedItemBySlot(slot)
        if is_amiss(player, item, slot, level) then
            found.bad[#found.bad + 1] = slot
            found.unusable = found.unusable or item ~= nil
        elseif item then
            found.fine[slot] = item:GetGUID()
        end
    end
    return found
end

-- Returns the item that belongs in the slot, if the factory has moved it to the bags.
local function vacate(player, slot, guid)
    local worn = player:GetEquippedItemBySlot(slot)
    if worn and worn:GetGUID() == guid then return nil end
    local own = player:GetItemByGUID(guid)
    if own and worn then player:RemoveItem(worn, worn:GetCount()) end
    return own
end

-- The factory can't fill single slots: it also swaps good items into the bags for new ones.
-- Those swaps are undone. Its second argument, if true, would destroy all that is worn.
function kit.mend(player, factory, found, thoroughly)
    factory:InitEquipment(not (thoroughly or found.unusable), false)
    -- All the new items go first: one can be a copy of a unique item from another slot.
    local displaced = {}
    for slot, guid in pairs(found.fine) do displaced[slot] = vacate(player, slot, guid) end
    for slot = 0, LAST_WORN_SLOT do
        if displaced[slot] then player:EquipItem(displaced[slot], slot) end
    end
end

local EPIC, WEAPON, MISCELLANY, REAGENT = 4, 2, 15, 1
local KEPT_CLASSES = set_of({ 1, 11, 12, 13 }) -- bags, quivers, quest items, keys
local SUPPLY_CLASSES = set_of({ 0, 5, 6 }) -- consumables, reagents, ammunition
local TOOL_WEAPONS = set_of({ 14, 20 }) -- picks, hammers and knives; fishing poles
local TOOLS = set_of({
    6948, -- hearthstone
    2901, 5956, 6219, 6256, 7005, 20815, 20824, 39505, 40772, -- tools of the professions
    6218, 6339, 11130, 11145, 16207, 22461, 22462, 22463, 44452, -- enchanting rods
    5175, 5176, 5177, 5178, 46978, -- totems
})

local function is_worth_keeping(item, keep, supplies)
    local id, class, subclass = item:GetEntry(), item:GetClass(), item:GetSubClass()
    if keep[id] or TOOLS[id] or KEPT_CLASSES[class] or item:GetQuality() >= EPIC
        or class == WEAPON and TOOL_WEAPONS[subclass] then
        return true
    end
    local is_first = not supplies[id]
    supplies[id] = true
    return is_first and (SUPPLY_CLASSES[class] or class == MISCELLANY and subclass == REAGENT)
end

-- Returns whether anything was thrown away.
function kit.clean_backpack(player, keep)
    for slot = LAST_POCKET, FIRST_POCKET, -1 do
        if not player:GetItemByPos(BACKPACK, slot) then return false end
    end
    local supplies, cleaned = {}, false
    for slot = FIRST_POCKET, LAST_POCKET do
        local item = player:GetItemByPos(BACKPACK, slot)
        if item and not is_worth_keeping(item, keep, supplies) then
            player:RemoveItem(item, item:GetCount())
            cleaned = true
        end
    end
    return cleaned
end

return kit
