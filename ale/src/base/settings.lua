-- What worldserver.conf says, and what the server was built with.

local set_of = require("base.tables").set_of
local text = require("base.text")

local max, min = math.max, math.min

local settings = {}

local ON = set_of({ "1", "y", "on", "yes", "true" })

local function is_on(value, default)
    if value == "" then return default end
    return ON[text.fold(tostring(value))] == true
end

function settings.is_on(key, default)
    return is_on(GetConfigValue(key), default)
end

function settings.allows_raw()
    return settings.is_on("AzerothAI.AllowRaw", false)
end

function settings.poll_ms()
    local value = GetConfigValue("AzerothAI.PollMs")
    return type(value) == "number" and min(max(value, 50), 10000) or 750
end

function settings.max_professions()
    return tonumber(GetConfigValue("MaxPrimaryTradeSkill")) or 2
end

-- Playerbots renamed its keys in October 2026, and only an upgraded server has the new ones.
function settings.playerbots(name)
    local value = GetConfigValue("Playerbots." .. name)
    if value == "" then return GetConfigValue("AiPlayerbot." .. name) end
    return value
end

-- mod-realmctl's version and whether the bot calls are its own, or nothing without it.
function settings.module()
    if RealmctlModule then return RealmctlModule() end
end

-- Which module gives Lua the bot calls, if any does.
function settings.bot_calls()
    if type(GetRandomPlayerbotMgr) == "function" and type(CreatePlayerbotFactory) == "function" then
        local _, its_own = settings.module()
        return its_own and "mod-realmctl" or "mod-ale"
    end
end

function settings.has_playerbots()
    return settings.bot_calls() ~= nil and is_on(settings.playerbots("Enabled"), true)
end

-- Returns the URL and the token, or nothing and what is wrong with them.
function settings.endpoint()
    local url, token = GetConfigValue("AzerothAI.Url"), GetConfigValue("AzerothAI.Token")
    if not tostring(url):find("^https?://[^/ ?#][^ ?#]*$") then
        return nil, "AzerothAI.Url is missing or is no URL. Set it to where realmctl listens, "
            .. 'such as "http://127.0.0.1:3000"'
    end
    if type(token) ~= "string" or not token:find("^[!-~]+$") then
        return nil, "AzerothAI.Token is missing, or is not one word that starts with a letter. "
            .. "Set it to realmctl's ALE_BRIDGE_TOKEN"
    end
    return (url:gsub("/+$", "")), token
end

return settings
