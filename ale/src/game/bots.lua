-- Ownership, and when a bot is left alone.

local refusals = require("base.refusals")
local settings = require("base.settings")
local is_id = require("base.shapes").is_id
local text = require("base.text")
local sleep = require("game.sleep")
local world = require("game.world")

local expect, refuse = refusals.expect, refusals.refuse

local bots = {}

function bots.require_bindings()
    if not settings.has_playerbots() then
        refuse("unsupported", "this needs Playerbots turned on, and the bot calls: those of "
            .. "mod-realmctl (`realmctl module install`), or of mod-ale from August 2026 or later")
    end
end

function bots.target(op)
    local target = op.target
    -- A character whose name was taken has digits in it, and must still be erasable.
    expect(type(target) == "table" and is_id(target.guid) and is_id(target.account)
        and type(target.name) == "string", "`target` needs a guid, an account and a name")
    return target
end

function bots.matches(entry, target)
    return entry.account == target.account and entry.key == text.fold(target.name)
end

function bots.require_match(entry, target)
    if not bots.matches(entry, target) then
        refuse("not_ours", "guid %d is %s on account %d", entry.guid, entry.name, entry.account)
    end
    if not entry.bot then refuse("not_ours", "a human is playing %s", entry.name) end
end

-- The entry, the player and the AI of the operation's target, if it is ours and in reach.
function bots.claim(op, may_sleep)
    bots.require_bindings()
    local target = bots.target(op)
    local entry = world.find(target.guid) or refuse("absent", "%s is offline", target.name)
    bots.require_match(entry, target)
    local player = world.look(entry) or refuse("busy", "%s is between maps", entry.name)
    if not (player:IsBot() and GetRandomPlayerbotMgr():GetPlayerBot(entry.guid)) then
        refuse("not_ours", "a human controls %s", entry.name)
    end
    entry.ours = true
    if may_sleep then sleep.admit(entry) else sleep.wake(entry) end
    return entry, player, player:GetBotAI() or refuse("busy", "%s has no AI yet", entry.name)
end

function bots.require_free_of_humans(entry)
    if entry.with_human then refuse("busy", "%s is grouped with a human", entry.name) end
    if entry.enlisted then refuse("busy", "%s serves a human's queue", entry.name) end
end

function bots.occupation(entry, player)
    return entry.dead and "dead" or entry.fighting and "in combat"
        or entry.in_instance and "in an instance"
        or (entry.in_transit or entry.arriving) and "in transit"
        or player:IsCasting() and "casting"
end

function bots.require_idle(entry, player)
    local occupation = bots.occupation(entry, player)
    if occupation then refuse("busy", "%s is %s", entry.name, occupation) end
end

return bots
