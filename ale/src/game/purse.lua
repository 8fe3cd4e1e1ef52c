-- Keeps our bots from giving gold or items away. Playerbots takes them for somebody's alts, so it
-- would let them mail anything to anyone who asks, and accept any trade in their group.

local log = require("base.log")
local settings = require("base.settings")
local world = require("game.world")

local present = world.present
local floor, format = math.floor, string.format

local purse = {}

local ACCEPT_TRADE, ON_RECEIVE = 0x11A, 5
local CONJURED = 2
-- The values of Playerbots' EnableRandomBotTrading, which holds for our bots too.
local NO_TRADE, ONLY_BUYS, ONLY_SELLS = 0, 2, 3

local function is_ours(player)
    local entry = present[player:GetGUIDLow()]
    return entry and entry.ours
end

-- A channel comes as a number, and Playerbots hands what is said in one to every bot.
local function reaches_ours(audience)
    if type(audience) == "number" then
        for _, entry in pairs(present) do
            if entry.ours then return true end
        end
    elseif audience:GetObjectType() == "Player" then
        return is_ours(audience)
    elseif audience:GetObjectType() == "Group" then
        for _, member in ipairs(audience:GetMembers()) do
            if is_ours(member) then return true end
        end
    end
    return false
end

-- The order can stand anywhere in a line, and does nothing without a sum or an item's number.
local function orders_mail(speaker, words, audience)
    if not (words:find("sendmail.*[0-9]") and audience and reaches_ours(audience)) then return end
    speaker:SendBroadcastMessage("The bots of this realm send no mail.")
    return true
end

-- What a vendor would pay for the player's side of the trade, how many items are on it, and the
-- name of one that has no price.
local function appraise(player)
    local worth, items = RealmctlTradeOffer(player)
    local priceless
    for _, item in ipairs(items) do
        local template = GetItemTemplate(item[1])
        local price = template:GetSellPrice()
        worth = worth + price * item[2]
        if price == 0 and floor(template:GetFlags() / CONJURED) % 2 == 0 then
            priceless = template:GetName()
        end
    end
    return worth, #items, priceless
end

local function coins(copper)
    return format("%dg %ds %dc", floor(copper / 10000), floor(copper / 100) % 100, copper % 100)
end

local function objection(human, bot)
    local policy = settings.playerbots("EnableRandomBotTrading")
    -- Only the module can see what is in a trade.
    if policy == NO_TRADE or not settings.module() then return "does not trade" end
    local asked, sold, priceless = appraise(bot)
    local offered, bought = appraise(human)
    if policy == ONLY_BUYS and sold > 0 and asked > 0 then return "sells nothing" end
    if policy == ONLY_SELLS and bought > 0 then return "buys nothing" end
    if priceless then return "will not part with " .. priceless end
    if offered < asked then return format("wants %s more for that", coins(asked - offered)) end
end

-- A bot accepts only after the human has, and any change to the trade undoes both.
local function takes_too_much(_, human)
    local bot = human and human:GetTrader()
    local reason = bot and is_ours(bot) and objection(human, bot)
    if reason then human:SendBroadcastMessage(format("%s %s.", bot:GetName(), reason)) end
    return reason
end

function purse.start()
    for _, event in ipairs({ 19, 20, 22 }) do
        RegisterPlayerEvent(event, log.veto(function(speaker, words, _, _, audience)
            return orders_mail(speaker, words, audience)
        end))
    end
    -- An addon's message raises none of those, and Playerbots reads it all the same.
    RegisterServerEvent(30, log.veto(function(speaker, _, prefix, words, audience)
        return orders_mail(speaker, prefix .. (words or ""), audience)
    end))
    RegisterPacketEvent(ACCEPT_TRADE, ON_RECEIVE, log.veto(takes_too_much))
end

return purse
