-- Sends everyone in the world again.

local outbox = require("wire.outbox")

return { run = outbox.start_snapshot }
