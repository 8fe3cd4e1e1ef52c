-- Whether a value from the wire has the shape that it should.

local shapes = {}

function shapes.is_integer(value, low, high)
    return type(value) == "number" and value % 1 == 0 and value >= low and value <= high
end

function shapes.is_id(value)
    return type(value) == "number" and value % 1 == 0 and value >= 1 and value <= 0x7FFFFFFF
end

function shapes.is_list(value, is_item)
    if type(value) ~= "table" or (#value == 0 and next(value) ~= nil) then return false end
    for _, item in ipairs(value) do
        if is_item and not is_item(item) then return false end
    end
    return true
end

return shapes
