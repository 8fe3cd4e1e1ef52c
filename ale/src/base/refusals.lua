-- How an operation says no.

local format = string.format

local refusals = {}

local Refusal = {}

-- Ends the running operation with one of the protocol's codes.
function refusals.refuse(code, message, ...)
    error(setmetatable({ code = code, message = format(message, ...) }, Refusal))
end

function refusals.expect(holds, requirement)
    if not holds then refusals.refuse("invalid", "%s", requirement) end
end

function refusals.is_refusal(problem)
    return getmetatable(problem) == Refusal
end

return refusals
