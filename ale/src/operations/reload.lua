-- Reloads ALE once the link is quiet.

local link = require("wire.link")

return { run = link.reload }
