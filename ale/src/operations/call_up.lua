-- Logs a bot in for a queue, and remembers that until it logs out.

local login = require("operations.login")
local posts = require("queues.posts")

local operation = {}

function operation.run(op)
    local outcome = login.run(op)
    posts.call_up(op.target)
    return outcome
end

return operation
