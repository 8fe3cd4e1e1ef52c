-- First in, first out. An item keeps its place, from `first` to `last`.

local Queue = {}
Queue.__index = Queue

function Queue.new()
    return setmetatable({ first = 1, last = 0, items = {} }, Queue)
end

function Queue:size()
    return self.last - self.first + 1
end

function Queue:peek()
    return self.items[self.first]
end

function Queue:push(item)
    self.last = self.last + 1
    self.items[self.last] = item
end

function Queue:pop()
    local item = self.items[self.first]
    self.items[self.first], self.first = nil, self.first + 1
    return item
end

return Queue
