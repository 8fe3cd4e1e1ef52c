-- What worldserver.conf says.

local set_of = require("base.tables").set_of
local text = require("base.text")

local max, min = math.max, math.min

local settings = {}

local ON = set_of({ "1", "y", "on", "yes", "true" })

local function is_on(value)
    return ON[text.fold(tostring(value))] == true
end

function settings.allows_raw()
    return is_on(GetConfigValue("AzerothAI.AllowRaw"))
end

function settings.poll_ms()
    local value = GetConfigValue("AzerothAI.PollMs")
    return type(value) == "number" and min(max(value, 50), 10000) or 750
end

function settings.has_playerbots()
    local enabled = GetConfigValue("AiPlayerbot.Enabled")
    return type(GetRandomPlayerbotMgr) == "function"
        and type(CreatePlayerbotFactory) == "function"
        and (enabled == "" or is_on(enabled))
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
