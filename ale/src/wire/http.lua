-- One HTTP request at a time: mod-realmctl's where it is there, and otherwise ALE's.

local files = require("base.files")
local log = require("base.log")
local settings = require("base.settings")

local http = {}

local on_reply -- of the request in flight

-- In some builds ALE's request crashes the server, and always the first one. So this file is there
-- for as long as the first one runs, and a later start that finds it makes none.
local function marker()
    return files.path("first_request")
end

local probation -- nil before the first request, then the file's path, and false afterwards

function http.note_survival()
    if probation then os.remove(probation) end
    probation = probation and false
end

-- Returns why no request may be made, if there is a reason.
function http.objection()
    if probation ~= nil or settings.module() or not files.read(marker()) then return nil end
    return "the bridge is off: the worldserver went down during its first request, as it does "
        .. "when mod-ale's HttpRequest is built as published. Add mod-realmctl (`realmctl module "
        .. "install`), or delete `#define CPPHTTPLIB_OPENSSL_SUPPORT` from mod-ale's "
        .. "src/LuaEngine/HttpManager.cpp, and rebuild. To try again, delete " .. marker()
        .. ". Plot armor holds meanwhile."
end

local function deliver(status, body)
    local callback = on_reply
    on_reply = nil
    http.note_survival()
    if callback then log.safely(callback, status, body) end
end

-- ALE never releases the callback of a failed request, so a fixed few are used in turn. There
-- are more than its queue can hold, so a late one is never taken for the current one.
local callbacks, slot = {}, 0
for index = 1, 32 do
    callbacks[index] = function(status, body)
        if index == slot then deliver(status, body) end
    end
end

local function send_by_ale(url, token, json)
    if probation == nil then
        probation = marker()
        local problem = files.write(probation, "realmctl's first request is under way.\n")
        if problem then log.complain("marker", problem) end
    end
    slot = slot % #callbacks + 1
    local headers = { Authorization = "Bearer " .. token }
    if json then
        HttpRequest("POST", url, json, "application/json", headers, callbacks[slot])
    else
        HttpRequest("GET", url, headers, callbacks[slot])
    end
end

local function send_by_module(url, token, json)
    if probation == nil then os.remove(marker()) end
    probation = false
    local problem = RealmctlHttpStart(url, token, json)
    if problem then deliver(0, problem) end
end

-- A POST with `json`, or else a GET. The callback gets the status and the body, or 0 and what went
-- wrong. When one of ALE's fails, it gets nothing.
function http.send(url, token, json, callback)
    on_reply = callback
    local send = settings.module() and send_by_module or send_by_ale
    send(url, token, json)
end

function http.abandon()
    on_reply = nil
    http.note_survival()
end

function http.work()
    if not (on_reply and settings.module()) then return end
    local status, body = RealmctlHttpOutcome()
    if status then deliver(status, body) end
end

return http
