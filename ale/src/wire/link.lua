-- The link to realmctl: one HTTP request at a time.

local clock = require("base.clock")
local json = require("base.json")
local complain = require("base.log").complain
local settings = require("base.settings")
local set_of = require("base.tables").set_of
local text = require("base.text")
local sleep = require("game.sleep")
local version = require("version")
local http = require("wire.http")
local outbox = require("wire.outbox")
local runner = require("wire.runner")

local BOOT, PROTOCOL = version.BOOT, version.PROTOCOL
local events, results = outbox.events, outbox.results
local concat, format, min = table.concat, string.format, math.min

local link = { poll_ms = settings.poll_ms() }

-- ALE's own timeouts add up to 13 s, and when one strikes nobody is told.
local WATCHDOG_MS = 15000
local EVENT_SPACING_MS = 50
local MAX_BATCH, MAX_BATCH_BYTES, MAX_REPLY_BYTES = 500, 262144, 2097152
local REFUSED = set_of({ 400, 413, 422 })
local CLOSE_WITHIN_MS = 45000

local url, token
local request -- the one in flight
local sent_at, retry_at, abandoned_at = -math.huge, 0, -math.huge
local failures, more, last_queue, mean_tick_ms = 0, false, nil, nil
local close_by

local function fail(topic, message)
    failures = failures + 1
    retry_at = sent_at + min(500 * 2 ^ min(failures, 5), WATCHDOG_MS)
    -- The settings are read again, so `reload config` is enough to correct them.
    url = nil
    complain(topic, message)
end

local function fail_to_reach(cause)
    fail("silence", format("no answer from %s%s. Start `realmctl serve`, or correct "
        .. "AzerothAI.Url. Plot armor holds meanwhile.", url, cause and " (" .. cause .. ")" or ""))
end

local function take_reply(asked, reply)
    failures, more = 0, reply.more == true
    if asked.queue then outbox.drop(asked.queue, asked.last) end
    if reply.resync == true and not outbox.is_syncing() then outbox.resync() end
    if type(reply.idle_alone) == "boolean" then sleep.wanted = reply.idle_alone end
    if reply.boot == BOOT and type(reply.ops) == "table" and not runner.closing then
        for _, op in ipairs(reply.ops) do runner.accept(op, sent_at) end
    end
end

local function parse_reply(body)
    if #body > MAX_REPLY_BYTES then return nil end
    local ok, reply = pcall(json.decode, body)
    return ok and type(reply) == "table" and (reply.boot or reply.ops) and reply
end

local function on_response(status, body)
    clock.read()
    local asked = request
    request = nil
    local reply = status == 200 and parse_reply(body)
    if reply then
        take_reply(asked, reply)
    elseif status == 0 then
        fail_to_reach(body)
    elseif status == 401 or status == 403 then
        fail("token", format("realmctl at %s refused the token (%d). Set AzerothAI.Token to "
            .. "its ALE_BRIDGE_TOKEN, then run `reload config`.", url, status))
    elseif REFUSED[status] or status == 429 or status >= 500 then
        if REFUSED[status] and asked.queue then
            outbox.drop(asked.queue, asked.last)
            outbox.resync()
        end
        fail("status", format("realmctl at %s answered %d: %s", url, status,
            (text.shorten(body, 200):gsub(text.CONTROL, " "))))
    else
        fail("url", format("what answers at %s (%d) is not realmctl. Set AzerothAI.Url to its "
            .. "address, with no path, then run `reload config`.", url, status))
    end
end

-- A batch that is sent again holds the same items, so that realmctl can tell it by `seq`.
local function next_batch(queue)
    local items, bytes = {}, 0
    for place = queue.first, queue.batch_end or min(queue.last, queue.first + MAX_BATCH - 1) do
        local item = queue.items[place]
        if type(item) == "function" then item = item() end
        items[#items + 1], bytes = item, bytes + #item
        if bytes > MAX_BATCH_BYTES and not queue.batch_end then break end
    end
    queue.batch_end = queue.first + #items - 1
    return concat(items, ",")
end

local function ask(route, body)
    http.send(url .. "/api/bridge/ale/" .. route, token, body, on_response)
end

local function post(route, fields)
    ask(route, format('{"protocol":%d,"boot":"%s","tick_ms":%.0f,', PROTOCOL, BOOT, mean_tick_ms)
        .. fields .. "}")
end

local function configure()
    local address, token_or_problem = settings.endpoint()
    local problem = not address and token_or_problem .. " in worldserver.conf, then run "
        .. "`reload config`." or http.objection()
    if problem then
        retry_at = clock.now + WATCHDOG_MS
        complain("settings", problem)
    else
        url, token = address, token_or_problem
    end
    return url
end

local function send(queue)
    if not (url or configure()) then return end
    local items = queue and next_batch(queue)
    sent_at, more, last_queue = clock.now, false, queue
    request = { queue = queue, last = queue and queue.batch_end }
    if queue == events then
        post("event", format('"seq":%.0f,"events":[', queue.first) .. items .. "]")
    elseif queue == results then
        post("result", '"results":[' .. items .. "]")
    else
        ask(format("poll?protocol=%d&boot=%s&tick_ms=%.0f", PROTOCOL, BOOT, mean_tick_ms))
    end
end

-- The two take turns. Events go first, so that an effect is known before its result.
local function send_next()
    local has_events, has_results = events:size() > 0, results:size() > 0
    if has_results and (last_queue == events or not has_events) then
        send(results)
    elseif has_events then
        if has_results or more or clock.now >= sent_at + EVENT_SPACING_MS then send(events) end
    elseif more or failures > 0 or clock.now >= sent_at + link.poll_ms then
        send(nil)
    end
end

-- A reply that comes after a reload aborts the server, so one that is overdue gets more time.
local function reload_when_quiet()
    if clock.now >= abandoned_at + WATCHDOG_MS then
        link.closed = true
        ReloadALE()
    end
end

function link.reload()
    runner.closing, close_by = true, close_by or clock.now + CLOSE_WITHIN_MS
end

function link.is_up()
    return failures == 0
end

function link.work(tick_ms)
    mean_tick_ms = mean_tick_ms or tick_ms
    mean_tick_ms = mean_tick_ms + (tick_ms - mean_tick_ms) * tick_ms / (tick_ms + 1000)
    if request and clock.now >= sent_at + WATCHDOG_MS then
        request, abandoned_at = nil, clock.now
        http.abandon()
        fail_to_reach()
    end
    if request or link.closed then return end
    if close_by and (runner.backlog() == 0 or clock.now >= close_by) then
        reload_when_quiet()
    elseif clock.now >= retry_at then
        send_next()
    end
end

-- No tick follows a shutdown, so its event leaves now or never.
function link.say_goodbye()
    if mean_tick_ms and not (request or link.closed) and link.is_up() then send(events) end
    link.closed = true
end

return link
