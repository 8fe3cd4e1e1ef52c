-- Calls one of ALE's functions for the operator.

local refuse = require("base.refusals").refuse
local methods = require("calls.methods")
local values = require("calls.values")
local link = require("wire.link")

local operation = {}

local STOPS_THE_BRIDGE = "it would remove the bridge's own hooks"
local CUTS_THE_LINK = "it would take the place of the bridge's own request"
local BARRED = {
    HttpRequest = "without a Lua callback it aborts the server",
    ClearServerEvents = STOPS_THE_BRIDGE, ClearPlayerEvents = STOPS_THE_BRIDGE,
    ClearGroupEvents = STOPS_THE_BRIDGE, ClearAllCreatureEvents = STOPS_THE_BRIDGE,
    ClearPacketEvents = STOPS_THE_BRIDGE,
    RealmctlHttpStart = CUTS_THE_LINK, RealmctlHttpOutcome = CUTS_THE_LINK,
}

function operation.run(op)
    local method = methods.find(op.method, _G, GetPlayerByGUID, "ALE")
    if BARRED[op.method] then refuse("forbidden", "%s: %s", op.method, BARRED[op.method]) end
    if method == ReloadALE then method = link.reload end
    return methods.result_of(method(values.arguments(op.args or {})))
end

return operation
