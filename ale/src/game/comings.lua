-- Logins and logouts that no human sees.

local unpack = require("base.tables").unpack
local landing = require("game.landing")
local parties = require("game.parties")
local refuse = require("base.refusals").refuse
local sight = require("game.sight")
local travel = require("game.travel")
local walking = require("game.walking")
local world = require("game.world")
local runner = require("wire.runner")

local comings = {}

local LANDED_MS = 3000

-- For the login hook. The server shows a newcomer to others a moment later, and by then it is gone.
function comings.come_in(entry, player, walk)
    local place = travel.place_of(player)
    local spot = walk and sight.watcher_of(player) and travel.hidden_spot(entry, place, walk)
    if not (spot and landing.begin(player, spot)) then return end
    runner.after(LANDED_MS, function()
        local arrived = world.present[entry.guid] == entry and world.look(entry)
        local unmoved = arrived and world.is_near(arrived, spot[1], spot[2], spot[3], sight.yards())
        if unmoved and not (entry.walk or entry.grouped) then
            walking.go_to(entry, unpack(place, 2, 3))
        end
    end)
end

-- Refuses while it walks out of sight. One that can't get away is logged out where it stands.
function comings.go_out(entry, player)
    if not sight.watcher_of(player) then return end
    parties.leave(entry)
    if walking.get_away(entry) then refuse("busy", "%s is walking out of sight", entry.name) end
end

return comings
