-- Takes a bot out of its queue, its dungeon or its battle.

local refuse = require("base.refusals").refuse
local bots = require("game.bots")
local world = require("game.world")
local posts = require("queues.posts")
local runner = require("wire.runner")

local present = world.present

local operation = {}

local function leave(entry, player)
    posts.shelter(entry, player)
    RealmctlFinderLeave(player)
    RealmctlBattlegroundLeave(player)
end

function operation.run(op)
    local entry, player = bots.claim(op)
    if not entry.enlisted then return end
    local post = posts.all[entry.guid]
    if op.unfit then posts.shun(entry.guid) end
    post.leaving = true
    posts.set_state(post, "spent")
    leave(entry, player)
    return runner.wait(op, function()
        if present[entry.guid] ~= entry then refuse("absent", "%s logged out", entry.name) end
        local outside = world.look(entry)
        if not outside or entry.in_instance then return end
        posts.release(entry, outside)
        return { who = world.who(entry, outside) }
    end, entry.name .. " did not come out")
end

return operation
