-- Runs the operator's own Lua, for a bounded time.

local clock = require("base.clock")
local refusals = require("base.refusals")
local settings = require("base.settings")
local tables = require("base.tables")
local methods = require("calls.methods")
local values = require("calls.values")

local expect, refuse = refusals.expect, refusals.refuse
local pack, unpack = tables.pack, tables.unpack

local operation = {}

local MAX_RAW_MS, MAX_RAW_STEPS, STEPS_PER_CHECK = 250, 5000000, 1000

-- A single native call can't be interrupted, nor can a coroutine outside LuaJIT.
local function run_bounded(chunk, arguments)
    local steps, deadline = 0, clock.read() + MAX_RAW_MS
    local hook, mask, count = debug.gethook()
    local function check()
        steps = steps + STEPS_PER_CHECK
        if steps < MAX_RAW_STEPS and clock.read() < deadline then return end
        -- From here on every step fails, so that a `pcall` in a loop can't carry on.
        debug.sethook(check, "", 1)
        local running = debug.getinfo(2, "f").func
        if running ~= run_bounded and running ~= pack then error("it ran for too long", 0) end
    end
    -- Compiled code calls no hook.
    if jit then jit.off(chunk, true) end
    debug.sethook(check, "", STEPS_PER_CHECK)
    local outcome = pack(pcall(chunk, unpack(arguments, 1, arguments.n)))
    debug.sethook()
    if type(hook) == "function" then debug.sethook(hook, mask, count) end
    return outcome
end

function operation.run(op)
    if not settings.allows_raw() then
        refuse("forbidden", "raw Lua is off; set AzerothAI.AllowRaw = 1 in worldserver.conf")
    end
    expect(type(op.source) == "string" and op.source:byte() ~= 27, "`source` is Lua source")
    local chunk, problem = (loadstring or load)(op.source, "=raw")
    expect(chunk, problem)
    local outcome = run_bounded(chunk, pack(values.arguments(op.args or {})))
    if not outcome[1] then refuse("failed", "%s", tostring(outcome[2])) end
    return methods.result_of(unpack(outcome, 2, outcome.n))
end

return operation
