-- Saves a bot, so that its rows can be backed up. The write is queued; its row shows when.

local bots = require("game.bots")

local operation = {}

function operation.run(op)
    local _, player = bots.claim(op)
    player:SaveToDB()
    return { at = os.time() }
end

return operation
