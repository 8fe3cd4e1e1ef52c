-- Looks at the queues twice a second, and tells realmctl all of it whenever any of it has changed.

local clock = require("base.clock")
local keys_of = require("base.tables").keys_of
local world = require("game.world")
local battles = require("queues.battles")
local dungeons = require("queues.dungeons")
local posts = require("queues.posts")
local waits = require("queues.waits")
local outbox = require("wire.outbox")

local humans = world.humans

local LOOK_EVERY_MS = 500

local watch = { view = { posts = {} } }

local looked_at = -math.huge

function watch.can_fill()
    return RealmctlFinderStatus ~= nil
end

local function in_order(set)
    local keys = keys_of(set)
    table.sort(keys)
    return keys
end

-- A human has invited it to a group of their own, which comes before any queue.
local function is_recruited(entry, player)
    local group = player and entry.with_human and player:GetGroup()
    return group and not (group:IsLFGGroup() or group:IsBGGroup())
end

local function tend(post)
    local entry = post.entry
    local player = world.look(entry)
    if is_recruited(entry, player) then
        RealmctlBattlegroundLeave(player)
        posts.release(entry, player)
    elseif post.state ~= "stuck" and not post.leaving then
        local queue = post.battleground and battles or dungeons
        local state = queue.state_of(post, player)
        -- One that nobody needs is not to blame for being out of its queue.
        posts.set_state(post, post.state == "spent" and state == "stuck" and "spent" or state)
    end
end

local function look_at_posts()
    local found = {}
    for _, guid in ipairs(in_order(posts.all)) do
        if posts.all[guid].entry.enlisted then tend(posts.all[guid]) end
        local post = posts.all[guid]
        found[#found + 1] = post and {
            guid = guid, state = post.state, since = post.since, lent = post.lent,
            role = post.role, dungeons = post.dungeons, human = post.human,
            battleground = post.battleground, battle = post.battle,
        }
    end
    return found
end

-- Without mod-realmctl, it can only be seen that a human waits.
local function unserved(guids)
    local found = {}
    local function note(guid, kind, is_waiting)
        if not is_waiting then return waits.forget(kind, humans[guid]) end
        found[#found + 1] = { human = guid, kind = kind, since = waits.note(kind, humans[guid]) }
    end
    for _, guid in ipairs(guids) do
        local player = GetPlayerByGUID(guid)
        local group = player and player:GetGroup()
        if player then
            note(guid, "dungeon", player:IsUsingLfg() and not (group and group:IsLFGGroup()))
            note(guid, "battleground", player:InBattlegroundQueue() and not player:InBattleground())
        end
    end
    return found
end

local function look()
    local guids = in_order(humans)
    waits.forget_departed()
    if not watch.can_fill() then return { fillable = false, unserved = unserved(guids) } end
    -- The bots first: a battle's room is counted from where they are.
    local view = { posts = look_at_posts(), unfit = in_order(posts.unfit) }
    view.dungeons, view.battles = dungeons.calls(guids), battles.calls(guids)
    return view
end

local function is_same(one, other)
    if type(one) ~= "table" or type(other) ~= "table" then return one == other end
    for key, value in pairs(one) do
        if not is_same(value, other[key]) then return false end
    end
    for key in pairs(other) do
        if one[key] == nil then return false end
    end
    return true
end

function watch.work()
    if clock.now < looked_at + LOOK_EVERY_MS then return end
    local is_first = looked_at < 0
    looked_at = clock.now
    posts.muster()
    local view = look()
    if is_same(view, watch.view) then return end
    watch.view = view
    -- The first goes with the hello.
    if not is_first then outbox.emit("queues", { queues = view }) end
end

return watch
