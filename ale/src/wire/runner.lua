-- Runs operations: once each, in time, and at their pace.

local clock = require("base.clock")
local json = require("base.json")
local log = require("base.log")
local Queue = require("base.queue")
local refusals = require("base.refusals")
local text = require("base.text")
local loader = require("loader")
local headroom = require("wire.headroom")
local results = require("wire.outbox").results

local complain, safely = log.complain, log.safely
local is_refusal, refuse = refusals.is_refusal, refusals.refuse
local format, max, min = string.format, math.max, math.min

-- kind: its module in operations/. That has `run(op)`, which returns the result's value, refuses,
-- or returns `runner.wait(...)`. It sets `lasting` if running it twice does harm.
local operations = {}

local runner = { WAIT_MS = 15000, operations = operations }

local MAX_BACKLOG = 5000
local MAX_REMEMBERED, MAX_REMEMBERED_BYTES = 8192, 2097152
local MAX_ERROR_BYTES = 1000
local SPREAD_MS = 500
local WAITING = {}

local paced, prompt = Queue.new(), Queue.new()
local last_slot = -math.huge
local waits, timers = Queue.new(), {}
local known = {} -- id: its result, or WAITING
-- Repeating a creation or an erase does harm, so routine results never push theirs out.
local lasting, passing = { ids = Queue.new(), bytes = 0 }, { ids = Queue.new(), bytes = 0 }

local function remember(memory, id, encoded)
    known[id], memory.bytes = encoded, memory.bytes + #encoded
    memory.ids:push(id)
    while memory.ids:size() > MAX_REMEMBERED or memory.bytes > MAX_REMEMBERED_BYTES do
        local oldest = memory.ids:pop()
        known[oldest], memory.bytes = nil, memory.bytes - #known[oldest]
    end
end

-- The creations and erases as { id, result }, oldest first.
function runner.lasting_results()
    local list, ids = {}, lasting.ids
    for place = ids.first, ids.last do
        list[#list + 1] = { ids.items[place], known[ids.items[place]] }
    end
    return list
end

function runner.recall(list)
    for _, saved in ipairs(list) do remember(lasting, saved[1], saved[2]) end
end

local function answer(op, ok, value)
    local outcome
    if ok then
        outcome = '"ok":true,"value":' .. (value and json.encode(value) or "{}")
    else
        local refusal = is_refusal(value) and value
            or { code = "failed", message = loader.locate(value) }
        outcome = format('"ok":false,"code":"%s","error":%s',
            refusal.code, json.quote(text.shorten(refusal.message, MAX_ERROR_BYTES)))
    end
    local encoded = '{"id":' .. json.quote(op.id) .. "," .. outcome .. "}"
    local operation = operations[op.kind]
    remember(operation and operation.lasting and lasting or passing, op.id, encoded)
    results:push(encoded)
end

local function perform(op)
    if clock.now > op.expires_at then refuse("expired", "it was not started in time") end
    if runner.closing then refuse("expired", "ALE is about to reload") end
    local operation = operations[op.kind]
    if not operation then
        refuse("unsupported", "this script has no operation %s; run `realmctl bridge install`",
            tostring(op.kind))
    end
    return operation.run(op)
end

local function run(op)
    local ok, value = pcall(perform, op)
    if not rawequal(value, WAITING) then answer(op, ok, value) end
end

-- Answers once `check` gives a value or refuses. It is asked each tick, from the next.
function runner.wait(op, check, complaint)
    waits:push({
        op = op, check = check, complaint = complaint, deadline = clock.now + runner.WAIT_MS,
    })
    return WAITING
end

local function recheck(wait)
    return wait.check() or clock.now >= wait.deadline and refuse("failed", "%s", wait.complaint)
end

local function settle_waits()
    for _ = 1, waits:size() do
        local wait = waits:pop()
        local ok, value = pcall(recheck, wait)
        if ok and not value then waits:push(wait) else answer(wait.op, ok, value) end
    end
end

-- Timers of one length are due in the order in which they were set.
function runner.after(delay, action)
    timers[delay] = timers[delay] or Queue.new()
    timers[delay]:push({ at = clock.now + delay, action = action })
end

local function fire_timers()
    for _, queue in pairs(timers) do
        while queue:peek() and queue:peek().at <= clock.now do safely(queue:pop().action) end
    end
end

function runner.backlog()
    return paced:size() + prompt:size() + waits:size() + results:size()
end

function runner.accept(op, asked_at)
    if type(op) ~= "table" or type(op.id) ~= "string" or #op.id > 200 then return end
    if runner.backlog() >= MAX_BACKLOG then
        complain("backlog", "too many operations are waiting; further ones are ignored")
    elseif known[op.id] == nil then
        known[op.id] = WAITING
        op.arrived_at = clock.now
        op.expires_at = asked_at + (type(op.ttl_ms) == "number" and op.ttl_ms or -1)
        local lane = type(op.gap_ms) == "number" and paced or prompt
        lane:push(op)
    elseif known[op.id] ~= WAITING then
        results:push(known[op.id])
    end
end

local function limit_of(op)
    return op and type(op.max_tick_ms) == "number" and max(op.max_tick_ms, 1)
end

-- What an operation itself takes counts too, since a creation or a logout is done on the spot.
local function run_in_headroom()
    local limit_ms = limit_of(paced:peek())
    if not limit_ms then return end
    local stop_at = clock.now + limit_ms / 5
    for _ = 1, headroom.allowance(limit_ms) do
        if not limit_of(paced:peek()) or clock.read() >= stop_at then return end
        run(paced:pop())
    end
end

-- Slots are counted from the last slot, not from when its tick came, which keeps the mean
-- pace. None lies before the operation arrived or before this tick, so idleness saves none up.
local function run_paced(tick_ms)
    local op = paced:peek()
    if not op then return false end
    if clock.now <= op.expires_at and not runner.closing then
        if limit_of(op) then return false end
        local slot = max(last_slot + op.gap_ms, op.arrived_at, clock.now - tick_ms)
        if slot > clock.now then return false end
        last_slot = slot
    end
    run(paced:pop())
    return true
end

-- A burst of prompt operations is spread over several ticks. The server's own share of the
-- work counts too: all of it stops at a tenth of a tick, though each lane has one go first.
function runner.work(tick_ms)
    fire_timers()
    settle_waits()
    run_in_headroom()
    local stop_at = clock.now + max(2, tick_ms / 10)
    local share = min(max(2, prompt:size() * tick_ms / SPREAD_MS), prompt:size())
    repeat
        local did_paced = run_paced(tick_ms)
        if share >= 1 then run(prompt:pop()) end
        share = share - 1
    until not did_paced and share < 1 or clock.read() >= stop_at
end

return runner
