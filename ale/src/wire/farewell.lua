-- Tells a shutdown from a crash. The last event before a shutdown is often lost with the process,
-- so a file says it again at the next start.

local files = require("base.files")

local farewell = {}

local FILE = "shut_down"

function farewell.leave()
    files.write(files.path(FILE), "")
end

-- Once, at the start: a crash of this run must not find it still there.
function farewell.take()
    farewell.was_left = os.remove(files.path(FILE)) and true
end

return farewell
