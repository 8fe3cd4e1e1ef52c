-- Relays the further hooks that the operator chooses.

local clock = require("base.clock")
local listen = require("base.log").listen
local refusals = require("base.refusals")
local shapes = require("base.shapes")
local tables = require("base.tables")
local values = require("calls.values")
local outbox = require("wire.outbox")

local expect, refuse = refusals.expect, refusals.refuse
local is_id, is_list = shapes.is_id, shapes.is_list
local keys_of, pack, set_of = tables.keys_of, tables.pack, tables.set_of
local format = string.format

local operation = {}

local MAX_HOOKS, MAX_PER_SECOND, MAX_ARGUMENT_BYTES = 100, 100, 4096
local FAMILIES = {
    server = RegisterServerEvent, player = RegisterPlayerEvent, guild = RegisterGuildEvent,
    group = RegisterGroupEvent, bg = RegisterBGEvent, ticket = RegisterTicketEvent,
    all_creature = RegisterAllCreatureEvent,
}
-- For these player events, silence forbids the thing and `true` overrules every other script.
local DECISIVE = set_of({ 48, 49, 50, 55, 59, 60 })

local subscriptions = {} -- "family event": { pair = { family, event }, cancel = function }

local function subscribe(family, event)
    local second, count = 0, 0
    return listen(FAMILIES[family], event, function(...)
        if clock.now >= second + 1000 then second, count = clock.now, 0 end
        count = count + 1
        if count > MAX_PER_SECOND then return end
        local ok, args = pcall(values.encode, pack(...), MAX_ARGUMENT_BYTES)
        outbox.emit("hook", { family = family, event = event, args = ok and args or {} })
    end)
end

local function read_hooks(list)
    expect(is_list(list, is_list) and #list <= MAX_HOOKS, "`hooks` holds 100 pairs at most")
    local wanted = {}
    for _, pair in ipairs(list) do
        local family, event = pair[1], pair[2]
        expect(FAMILIES[family] and is_id(event), "a hook is [family, event id]; the families "
            .. "are server, player, guild, group, bg, ticket and all_creature")
        if family == "player" and DECISIVE[event] then
            refuse("forbidden", "player event %d can't be watched without deciding it", event)
        end
        wanted[format("%s %d", family, event)] = { family, event }
    end
    return wanted
end

local function keep_only(keys)
    for key, subscription in pairs(subscriptions) do
        if not keys[key] then
            subscription.cancel()
            subscriptions[key] = nil
        end
    end
end

function operation.run(op)
    local wanted, before = read_hooks(op.hooks), set_of(keys_of(subscriptions))
    for key, pair in pairs(wanted) do
        if not before[key] then
            local ok, cancel = pcall(subscribe, pair[1], pair[2])
            if not ok then
                keep_only(before)
                refuse("invalid", "this mod-ale has no %s event %d", pair[1], pair[2])
            end
            subscriptions[key] = { pair = pair, cancel = cancel }
        end
    end
    keep_only(wanted)
end

function operation.subscribed()
    local hooks = {}
    for _, subscription in pairs(subscriptions) do hooks[#hooks + 1] = subscription.pair end
    return hooks
end

return operation
