-- Tells Playerbots' orders from talk. Playerbots goes by a line's first words, in lower case only.

local settings = require("base.settings")
local set_of = require("base.tables").set_of

local bot_orders = {}

local function words(list)
    local found = {}
    for word in list:gmatch("[^ \n]+") do found[#found + 1] = word:gsub("_", " ") end
    return set_of(found)
end

local ORDERS = words([[
accept add_all_loot attack attackers aura autogear bank buff calc cancel cast castnc cdebug cheat co
craft cs de debug destroy disperse dps drop emblems emote enter_vehicle equip flag flee focus_heal
follow formation gb gbank ginvite give_leader glyph glyphs grind guild_demote guild_leave
guild_promote guild_remove hire inv inventory invite items leave lfg ll logout loot_all los mail
maintenance max_dps move_from_group nc nt open_items outfit pet position pull pvp_stats qi quests
queue ra range release remove_glyph rep repair reputation reset revive roll rpg_do_quest rpg_status
rti rtsc runaway save_mana sendmail share spell spells ss stance stats stay summon talents tame
tank_attack target taxi teleport trainer ue unlock use wait_for_attack warning wipe wts
]])
-- These orders also begin everyday sentences: "who are you", "u there?", "do you mind".
local TWO_FACED = words("b c chat d do drink e go help home log q r ready s t talk u who")
local EVERYDAY = words([[
a about alright are away can did does dumb good have here i idiot im in is it know like mad me my
need noob ok okay please pls plz r real still stink stupid suck that the there this to u ur us wanna
want was we with ya you your
]])

local function is_sentence(line)
    if line:find("[a-z][?]+$") then return true end
    for word in line:gmatch(" ([a-z]+)") do
        if EVERYDAY[word] then return true end
    end
    return false
end

-- A link or a sum by itself offers a trade.
local function is_offer(line)
    return not line:gsub("|c.-|r", ""):gsub("[0-9]+[gsc]", ""):find("[^ ]")
end

-- "order"; "talk"; or "mistaken", for talk that Playerbots would take for an order.
function bot_orders.judge(line)
    local prefix = tostring(settings.playerbots("CommandPrefix"))
    if prefix ~= "" then return line:sub(1, #prefix) == prefix and "order" or "talk" end
    line = line:match("^ *(.*[^ ])") or ""
    if line:find("^@") or line:find("^#[a-z] ") or line:find("\\\\", 1, true) or is_offer(line) then
        return "order"
    end
    if line:find("^leave me ") then return "mistaken" end
    local start
    for word in line:gmatch("[^ ]+") do
        start = start and start .. " " .. word or word
        if ORDERS[start] then return "order" end
        if TWO_FACED[start] then
            return is_sentence((line:gsub("|c.-|r", ""))) and "mistaken" or "order"
        end
    end
    return "talk"
end

return bot_orders
