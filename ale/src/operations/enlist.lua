-- Puts a bot in a battleground's queue, in the Dungeon Finder, or in a running dungeon's group.

local refusals = require("base.refusals")
local shapes = require("base.shapes")
local bots = require("game.bots")
local builds = require("game.builds")
local conduct = require("game.conduct")
local parties = require("game.parties")
local walking = require("game.walking")
local world = require("game.world")
local outfit = require("operations.outfit")
local posts = require("queues.posts")
local watch = require("queues.watch")
local runner = require("wire.runner")

local expect, refuse = refusals.expect, refusals.refuse
local is_id, is_integer, is_list = shapes.is_id, shapes.is_integer, shapes.is_list
local humans, present = world.humans, world.present

local operation = {}

local ROLES = { tank = 2, healer = 4, damage = 8 }
local MOST_DUNGEONS = 128

local function is_dungeon(id)
    return is_integer(id, 1, 0xFFFFFF)
end

local function check(op)
    expect(is_list(op.humans, is_id), "`humans` is a list of guids")
    if not watch.can_fill() then refuse("unsupported", "only mod-realmctl can queue a bot") end
    if op.build ~= nil then builds.check(op.build) end
    if op.upkeep ~= nil then builds.check(op.upkeep) end
    if op.battleground ~= nil then
        return expect(is_integer(op.battleground, 1, 255), "`battleground` is a battleground's id")
    end
    expect(ROLES[op.role], "`role` is tank, healer or damage")
    expect(is_list(op.dungeons, is_dungeon) and op.dungeons[1] and #op.dungeons <= MOST_DUNGEONS,
        "`dungeons` is a list of the Dungeon Finder's ids")
    expect(op.instead_of == nil or is_id(op.instead_of), "`instead_of` is a guid")
end

-- A crash or a party can have left it in a group, a queue or a dungeon.
local function is_clear(entry, player)
    if player:GetGroup() and not entry.in_instance then player:RemoveFromGroup() end
    RealmctlFinderLeave(player)
    RealmctlBattlegroundLeave(player)
    return world.look(entry) and not (entry.in_instance or entry.grouped or entry.arriving)
end

local function repair(op)
    local order = { target = op.target, build = op.build, apply = { "repair" } }
    local ok, problem = pcall(outfit.run, order)
    -- One that is busy goes as it is.
    if not (ok or refusals.is_refusal(problem)) then error(problem, 0) end
end

local function stand_by(op, entry)
    if entry.walk then walking.stop(entry) end
    entry.post = nil
    conduct.assign(entry,
        { intent = "rest", aggressive = false, recruitable_by = "anyone", upkeep = op.upkeep })
    conduct.tend(entry)
    -- In a battle it follows Playerbots' tactics, and no human.
    if op.battleground then conduct.assign(entry, nil) end
end

local function join_battleground(op, player)
    for _, guid in ipairs(op.humans) do
        if humans[guid] then RealmctlBattlegroundOpen(guid) end
    end
    RealmctlBattlegroundJoin(player, op.battleground)
    return true
end

local function take_seat(op, player)
    for _, guid in ipairs(op.humans) do
        local human = humans[guid] and GetPlayerByGUID(guid)
        local group = human and human:GetGroup()
        if group and group:IsLFGGroup() then
            local gone = op.instead_of
            local absent = gone and not present[gone] and GetPlayerGUID(gone)
            if absent and group:IsMember(absent) then group:RemoveMember(absent) end
            return RealmctlFinderSeat(player, ROLES[op.role], human)
        end
    end
end

local function join(op, entry, player)
    posts.shelter(entry, player)
    local post = posts.enlist(entry, player)
    post.role, post.dungeons, post.battleground = op.role, op.dungeons, op.battleground
    stand_by(op, entry)
    if op.battleground then return join_battleground(op, player) and post end
    if op.replaces then return take_seat(op, player) and post end
    return RealmctlFinderJoin(player, ROLES[op.role], op.dungeons) and post
end

local function give_up(op, entry, player)
    posts.release(entry, player)
    if op.replaces then refuse("busy", "the group has no place for %s now", entry.name) end
    refuse("failed", "the server did not let %s into the queue", entry.name)
end

function operation.run(op)
    check(op)
    local entry = bots.claim(op)
    bots.require_free_of_humans(entry)
    parties.leave(entry)
    local post
    return runner.wait(op, function()
        if present[entry.guid] ~= entry then refuse("absent", "%s logged out", entry.name) end
        local player = world.look(entry)
        if player and not post then
            bots.require_free_of_humans(entry)
            if not is_clear(entry, player) then return end
            if op.build then repair(op) end
            post = join(op, entry, player) or give_up(op, entry, player)
        end
        if player and post.state == "stuck" and not post.battle and op.battleground then
            give_up(op, entry, player)
        end
        if post and posts.all[entry.guid] ~= post then
            refuse("busy", "a human has invited %s", entry.name)
        end
        return post and post.state ~= "idle" and { who = world.who(entry, player) }
    end, entry.name .. " could not be freed for the queue")
end

return operation
