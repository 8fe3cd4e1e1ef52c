-- The event that tells realmctl what this script is and can do.

local json = require("base.json")
local settings = require("base.settings")
local keys_of = require("base.tables").keys_of
local armor = require("game.armor")
local handover = require("handover")
local hooks = require("operations.hooks")
local queues = require("queues.watch")
local SCRIPT_VERSION = require("version").SCRIPT_VERSION
local farewell = require("wire.farewell")
local link = require("wire.link")
local runner = require("wire.runner")

local floor = math.floor

local hello = {}

function hello.encode()
    local kinds = keys_of(runner.operations)
    table.sort(kinds)
    return json.encode({
        kind = "hello", at = os.time(), script = SCRIPT_VERSION,
        lua = jit and jit.version or _VERSION, realm_id = GetRealmID(),
        uptime_s = floor(GetCurrTime() / 1000), poll_ms = link.poll_ms, ops = kinds,
        playerbots = settings.has_playerbots(), armor = armor.works, raw = settings.allows_raw(),
        protected = armor.names, always_protected = armor.always, hooks = hooks.subscribed(),
        remembers = handover.boots, game_events = GetActiveGameEvents(),
        queues = queues.view, after_shutdown = farewell.was_left,
        module = (settings.module()), bot_calls = (settings.bot_calls()),
        http = settings.module() and "mod-realmctl" or "mod-ale",
    })
end

return hello
