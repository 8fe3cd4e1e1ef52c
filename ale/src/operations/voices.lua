-- Says for which bots realmctl will answer humans, for a while.

local expect = require("base.refusals").expect
local shapes = require("base.shapes")
local company = require("game.company")
local voices = require("game.voices")

local is_id, is_list = shapes.is_id, shapes.is_list

local operation = {}

local MAX_LEASE_MS, MAX_PAIRS = 300000, 200

local function is_pair(value)
    return is_list(value, is_id) and #value == 2
end

local function are_pairs(value)
    return is_list(value, is_pair) and #value <= MAX_PAIRS
end

function operation.run(op)
    expect(is_id(op.lease_ms) and op.lease_ms <= MAX_LEASE_MS, "`lease_ms` is 5 minutes at most")
    expect(is_list(op.guids, is_id), "`guids` is a list of guids")
    expect(are_pairs(op.friends) and are_pairs(op.grudges),
        "`friends` and `grudges` are lists of 200 pairs of guids at most")
    voices.grant(op)
    company.review(op.roll_call)
end

return operation
