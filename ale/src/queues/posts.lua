-- The bots that a queue holds: those logged in for one, and those put in one.

local clock = require("base.clock")
local conduct = require("game.conduct")
local world = require("game.world")
local outbox = require("wire.outbox")

local loading, present = world.loading, world.present

-- guid: { entry, lent, state, since, began }, and while it is enlisted what realmctl ordered:
-- `role` and `dungeons`, or `battleground`.
local all = {}
local unfit = {} -- guid: until when
local called = {} -- guid: the target of a login for a queue

local posts = { all = all, unfit = unfit }

local UNFIT_MS = 300000
local KEPT = { "lent", "state", "since", "role", "dungeons", "battleground", "battle", "arrived" }

function posts.set_state(post, state)
    if post.state ~= state then post.state, post.since, post.began = state, os.time(), clock.now end
end

local function open(entry, lent)
    local post = { entry = entry, lent = lent }
    posts.set_state(post, "idle")
    all[entry.guid], entry.serving = post, true
    return post
end

function posts.call_up(target)
    called[target.guid] = target
end

function posts.enlist(entry, player)
    local post = open(entry, all[entry.guid] and all[entry.guid].lent)
    entry.enlisted = true
    outbox.tell("enlisted", entry, player)
    return post
end

-- One that is dead or fighting turns the game's offer down.
function posts.shelter(entry, player)
    if not player:IsAlive() then player:ResurrectPlayer(1, false) end
    RealmctlShelter(player, true)
    entry.sheltered = true
end

function posts.expose(entry)
    if entry.sheltered then RealmctlShelter(entry.guid, false) end
    entry.sheltered = false
end

-- It is itself again, and realmctl gives it something to do.
function posts.release(entry, player)
    local post, ai = all[entry.guid], player:GetBotAI()
    posts.expose(entry)
    all[entry.guid], entry.serving, entry.enlisted = nil, false, false
    if post and post.lent then open(entry, true) end
    if not entry.with_human then
        conduct.assign(entry, nil)
        entry.escorting, entry.deserted_at = false, nil
        ai:SetMaster()
        ai:ResetStrategies()
    end
    outbox.tell("unsettled", entry, player)
end

function posts.shun(guid)
    unfit[guid] = clock.now + UNFIT_MS
end

-- Takes in those who have logged in, and forgets those who have left.
function posts.muster()
    for guid, post in pairs(all) do
        if present[guid] ~= post.entry then all[guid] = nil end
    end
    for guid, target in pairs(called) do
        local entry = target.arrived
        if entry or loading[guid] ~= target then called[guid] = nil end
        if entry and entry.ours and present[guid] == entry then
            local post = all[guid] or open(entry)
            post.lent = true
            outbox.tell("enlisted", entry)
        end
    end
    for guid, ends_at in pairs(unfit) do
        if clock.now > ends_at then unfit[guid] = nil end
    end
end

function posts.pack()
    local saved = {}
    for guid, post in pairs(all) do
        local fields = { guid = guid, enlisted = post.entry.enlisted }
        for _, name in ipairs(KEPT) do fields[name] = post[name] end
        saved[#saved + 1] = fields
    end
    for guid in pairs(called) do saved[#saved + 1] = { guid = guid, called = true } end
    return saved
end

function posts.unpack(saved)
    for _, fields in ipairs(saved or {}) do
        local entry = present[fields.guid]
        if fields.called then
            called[fields.guid] = loading[fields.guid]
        elseif entry and entry.bot then
            local post = open(entry)
            for _, name in ipairs(KEPT) do post[name] = fields[name] end
            entry.enlisted, entry.sheltered = fields.enlisted, fields.enlisted
        end
    end
end

return posts
