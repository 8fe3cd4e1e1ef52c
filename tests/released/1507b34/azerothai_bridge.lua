-- realmctl's bridge into the worldserver. It reports what happens in the world, carries out
-- realmctl's operations, and holds plot armor. docs/protocol.md specifies what goes over the wire.
--
-- Install it with `realmctl bridge install`, and set AzerothAI.Url and AzerothAI.Token in
-- worldserver.conf. It runs on Lua 5.1 to 5.4 and LuaJIT, and needs nothing but mod-ale.
--
-- All of this runs on the server's own threads, so these rules hold throughout:
--   * One HTTP request at a time: ALE's queue hangs the world when it overflows.
--   * No SQL: a query blocks the world, and a bad one aborts it.
--   * Hooks only take notes. The world is changed from the tick, a little each time.
--   * A game object is never kept: the server frees it. Guids are kept and looked up again.

local SCRIPT_VERSION = 1
local PROTOCOL = 1

local concat, format = table.concat, string.format
local floor, max, min = math.floor, math.max, math.min
local unpack = table.unpack or unpack

local BOOT = format("%x-%x-%s", os.time(), GetCurrTime() % 0x7FFFFFFF,
    tostring({}):match("%x+$"):sub(-8))

---------------------------------------------------------------------------------------------------
-- Basics: time, the log, refusals, queues
---------------------------------------------------------------------------------------------------

local now = 0 -- milliseconds since this script was loaded
local read_clock
do
    local last = GetCurrTime()
    function read_clock()
        -- The server's counter wraps after 49 days.
        local current = GetCurrTime()
        now, last = now + (current - last) % 4294967296, current
        return now
    end
end

local complain
do
    local REPEAT_MS = 300000
    local quiet_until = {}
    function complain(topic, message)
        if now >= (quiet_until[topic] or 0) then
            quiet_until[topic] = now + REPEAT_MS
            PrintError("[realmctl] " .. message)
        end
    end
end

-- An error that reaches ALE costs a full garbage collection, and a line in the log each time.
local function safely(action, ...)
    local ok, problem = pcall(action, ...)
    if not ok then
        complain(action, "error in azerothai_bridge.lua: " .. tostring(problem))
    end
end

-- The handler returns nothing, so the hooked event keeps its outcome.
local function listen(register, event, handler)
    return register(event, function(_, ...) safely(handler, ...) end)
end

local Refusal = {}

-- Ends the running operation with one of the protocol's codes.
local function refuse(code, message, ...)
    error(setmetatable({ code = code, message = format(message, ...) }, Refusal))
end

local function is_integer(value, low, high)
    return type(value) == "number" and value % 1 == 0 and value >= low and value <= high
end

local function is_id(value)
    return is_integer(value, 1, 0x7FFFFFFF)
end

local function is_list(value, is_item)
    if type(value) ~= "table" or (#value == 0 and next(value) ~= nil) then return false end
    for _, item in ipairs(value) do
        if is_item and not is_item(item) then return false end
    end
    return true
end

local function expect(holds, requirement)
    if not holds then refuse("invalid", "%s", requirement) end
end

local function set_of(list)
    local set = {}
    for _, item in ipairs(list) do set[item] = true end
    return set
end

local function keys_of(set)
    local list = {}
    for key in pairs(set) do list[#list + 1] = key end
    return list
end

local function pack(...)
    return { n = select("#", ...), ... }
end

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

---------------------------------------------------------------------------------------------------
-- Text. Patterns name bytes, because classes such as %a follow the server's locale.
---------------------------------------------------------------------------------------------------

local text = { CONTROL = "[^ -~\128-\255]" }
do
    local SEQUENCES = {
        "^[\194-\223][\128-\191]",
        "^[\225-\236\238\239][\128-\191][\128-\191]",
        "^\224[\160-\191][\128-\191]",
        "^\237[\128-\159][\128-\191]",
        "^\240[\144-\191][\128-\191][\128-\191]",
        "^[\241-\243][\128-\191][\128-\191][\128-\191]",
        "^\244[\128-\143][\128-\191][\128-\191]",
    }
    local REPLACEMENT = "\239\191\189"

    local function sequence_at(run, position)
        for _, pattern in ipairs(SEQUENCES) do
            local found = run:match(pattern, position)
            if found then return found end
        end
    end

    local function mend_run(run)
        local parts, position = {}, 1
        while position <= #run do
            local found = sequence_at(run, position)
            parts[#parts + 1] = found or REPLACEMENT
            position = position + (found and #found or 1)
        end
        return concat(parts)
    end

    function text.valid_utf8(value)
        return (value:gsub("[\128-\255]+", mend_run))
    end

    function text.utf8_char(code)
        if code < 0x80 then return string.char(code) end
        local tail, room = "", 0x40
        while code >= room do
            tail, code, room = string.char(0x80 + code % 0x40) .. tail, floor(code / 0x40), room / 2
        end
        return string.char(floor(0x100 - 2 * room + code)) .. tail
    end

    function text.shorten(value, bytes)
        if #value <= bytes then return value end
        return (value:sub(1, bytes + 1):gsub("[^\128-\191]?[\128-\191]*$", "", 1))
    end

    -- The alphabets with letter case that the server allows in a name.
    local LOWER = { ["\208\129"] = "\209\145" }
    for _, range in ipairs({ { 0x41, 0x5A }, { 0xC0, 0xDE }, { 0x410, 0x42F } }) do
        for code = range[1], range[2] do
            LOWER[text.utf8_char(code)] = text.utf8_char(code + 0x20)
        end
    end

    function text.fold(name)
        return (name:gsub("[A-Z\195\208][\128-\191]?", LOWER))
    end

    function text.is_name(value)
        return type(value) == "string" and #value <= 48 and value:find("^[A-Za-z\128-\255]+$")
    end

    local function distance(a, b)
        local above = {}
        for j = 0, #b do above[j] = j end
        for i = 1, #a do
            local row, letter = { [0] = i }, a:byte(i)
            for j = 1, #b do
                local swap = above[j - 1] + (letter == b:byte(j) and 0 or 1)
                row[j] = min(above[j] + 1, row[j - 1] + 1, swap)
            end
            above = row
        end
        return above[#b]
    end

    function text.nearest(word, candidates)
        local folded, best, least = text.fold(word), nil, math.huge
        table.sort(candidates)
        for _, candidate in ipairs(candidates) do
            if math.abs(#candidate - #word) < least then
                local edits = distance(folded, text.fold(candidate))
                if edits < least then best, least = candidate, edits end
            end
        end
        return best
    end
end

---------------------------------------------------------------------------------------------------
-- JSON
---------------------------------------------------------------------------------------------------

local json = {}
do
    local MAX_DEPTH = 32
    local Verbatim = {}

    -- Marks text that is JSON already.
    function json.verbatim(encoded)
        return setmetatable({ encoded = encoded }, Verbatim)
    end

    json.null = json.verbatim("null")

    local ESCAPES = { ['"'] = '\\"', ["\\"] = "\\\\" }
    for code = 0, 31 do ESCAPES[string.char(code)] = format("\\u%04x", code) end

    function json.quote(value)
        if value:find("[^ !#-[%]^-~]") then
            value = text.valid_utf8(value):gsub("[^ !#-[%]^-\255]", ESCAPES)
        end
        return '"' .. value .. '"'
    end

    local function number(value)
        if value ~= value or math.abs(value) == math.huge then return "null" end
        if math.type and math.type(value) == "integer" then return format("%d", value) end
        return format("%.17g", value)
    end

    local function is_array(value)
        local count = 0
        for _ in pairs(value) do count = count + 1 end
        for index = 1, count do
            if value[index] == nil then return false end
        end
        return true
    end

    -- An empty table is an empty array.
    function json.encode(value)
        local kind = type(value)
        if kind == "string" then return json.quote(value) end
        if kind == "number" then return number(value) end
        if kind == "boolean" then return tostring(value) end
        if getmetatable(value) == Verbatim then return value.encoded end
        local parts = {}
        if is_array(value) then
            for index, item in ipairs(value) do parts[index] = json.encode(item) end
            return "[" .. concat(parts, ",") .. "]"
        end
        for key, item in pairs(value) do
            parts[#parts + 1] = json.quote(tostring(key)) .. ":" .. json.encode(item)
        end
        return "{" .. concat(parts, ",") .. "}"
    end

    local UNESCAPES = {
        ['"'] = '"', ["\\"] = "\\", ["/"] = "/", b = "\b", f = "\f", n = "\n", r = "\r", t = "\t",
    }
    local LITERALS = { ["true"] = true, ["false"] = false, null = json.null }

    local function malformed(position)
        error("malformed JSON at byte " .. position, 0)
    end

    local function skip_space(source, position)
        return source:find("[^ \t\r\n]", position) or #source + 1
    end

    local function read_escape(source, position)
        local simple = UNESCAPES[source:sub(position + 1, position + 1)]
        if simple then return simple, position + 2 end
        local code = tonumber(source:match("^\\u(%x%x%x%x)", position) or malformed(position), 16)
        local low = source:match("^\\u([dD][c-fC-F]%x%x)", position + 6)
        if low and code >= 0xD800 and code < 0xDC00 then
            code = 0x10000 + (code - 0xD800) * 0x400 + tonumber(low, 16) - 0xDC00
            position = position + 6
        end
        return text.utf8_char(code), position + 6
    end

    local function read_string(source, position)
        local plain, after = source:match('^"([^"\\]*)"()', position)
        if plain then return plain, after end
        if source:sub(position, position) ~= '"' then malformed(position) end
        local parts = {}
        position = position + 1
        while true do
            local stop = source:find('["\\]', position) or malformed(position)
            parts[#parts + 1] = source:sub(position, stop - 1)
            if source:sub(stop, stop) == '"' then return concat(parts), stop + 1 end
            parts[#parts + 1], position = read_escape(source, stop)
        end
    end

    local function read_scalar(source, position)
        local word, after = source:match("^([-+.0-9A-Za-z]+)()", position)
        local value = LITERALS[word]
        if value == nil then
            value = word and word:find("^%-?[0-9][-+.0-9eE]*$") and tonumber(word)
                or malformed(position)
        end
        return value, after
    end

    local read_value

    -- Most of a reply is whole numbers, so one match reads such a number and the mark after it.
    local function read_with_mark(source, position, depth)
        local digits, mark, after = source:match("^ ?([0-9]+)([,}%]])()", position)
        if digits then return tonumber(digits), mark, after end
        local value
        value, after = read_value(source, position, depth)
        return value, source:match("^[ \t\r\n]*(.?)()", after)
    end

    local function read_array(source, position, depth)
        local list, count, mark = {}, 0, ","
        while mark == "," do
            count = count + 1
            list[count], mark, position = read_with_mark(source, position, depth)
        end
        return mark == "]" and list or malformed(position), position
    end

    local function read_key(source, position)
        local key, after = source:match('^ ?"([^"\\]*)":()', position)
        if key then return key, after end
        key, after = read_string(source, skip_space(source, position))
        return key, source:match("^[ \t\r\n]*:()", after) or malformed(after)
    end

    -- A member that is null is left out.
    local function read_object(source, position, depth)
        local object, mark = {}, ","
        while mark == "," do
            local key, after = read_key(source, position)
            local value
            value, mark, position = read_with_mark(source, after, depth)
            if value ~= json.null then object[key] = value end
        end
        return mark == "}" and object or malformed(position), position
    end

    local CONTAINERS = {
        ["["] = { read = read_array, empty = "^[ \t\r\n]*%]()" },
        ["{"] = { read = read_object, empty = "^[ \t\r\n]*}()" },
    }

    function read_value(source, position, depth)
        local start, opener = source:match("^[ \t\r\n]*()(.?)", position)
        if opener == '"' then return read_string(source, start) end
        local container = CONTAINERS[opener]
        if not container then return read_scalar(source, start) end
        if depth > MAX_DEPTH then malformed(start) end
        local after = source:match(container.empty, start + 1)
        if after then return {}, after end
        return container.read(source, start + 1, depth + 1)
    end

    function json.decode(source)
        local value, after = read_value(source, 1, 1)
        if skip_space(source, after) <= #source then malformed(after) end
        return value
    end
end

---------------------------------------------------------------------------------------------------
-- Settings and files
---------------------------------------------------------------------------------------------------

local settings = {}
do
    local ON = set_of({ "1", "y", "on", "yes", "true" })

    local function is_on(value)
        return ON[text.fold(tostring(value))] == true
    end

    function settings.allows_raw()
        return is_on(GetConfigValue("AzerothAI.AllowRaw"))
    end

    function settings.poll_ms()
        local value = GetConfigValue("AzerothAI.PollMs")
        return type(value) == "number" and min(max(value, 50), 10000) or 750
    end

    function settings.has_playerbots()
        local enabled = GetConfigValue("AiPlayerbot.Enabled")
        return type(GetRandomPlayerbotMgr) == "function"
            and type(CreatePlayerbotFactory) == "function"
            and (enabled == "" or is_on(enabled))
    end

    -- Returns the URL and the token, or nothing and what is wrong with them.
    function settings.endpoint()
        local url, token = GetConfigValue("AzerothAI.Url"), GetConfigValue("AzerothAI.Token")
        if not tostring(url):find("^https?://[^/ ?#][^ ?#]*$") then
            return nil, "AzerothAI.Url is missing or is no URL. Set it to where realmctl listens, "
                .. 'such as "http://127.0.0.1:3000"'
        end
        if type(token) ~= "string" or not token:find("^[!-~]+$") then
            return nil, "AzerothAI.Token is missing, or is not one word that starts with a letter. "
                .. "Set it to realmctl's ALE_BRIDGE_TOKEN"
        end
        return (url:gsub("/+$", "")), token
    end
end

local files = {}
do
    -- Under Docker, the log folder is the one place that is both writable and kept.
    function files.path(name)
        local folder = GetConfigValue("AzerothAI.StateDir")
        if folder == "" then folder = GetConfigValue("LogsDir") end
        folder = tostring(folder):gsub("([^/\\])$", "%1/")
        return folder .. files.bare(name)
    end

    function files.bare(name)
        return format("azerothai_%d_%s", GetRealmID(), name)
    end

    function files.read(path)
        local file = io.open(path, "rb")
        if not file then return nil end
        local content = file:read("*a")
        file:close()
        return content
    end

    -- Returns what went wrong, if anything did.
    function files.write(path, content)
        local file, problem = io.open(path, "wb")
        if file then
            file:write(content)
            file:close()
            if files.read(path) == content then return nil end
            os.remove(path)
            problem = path .. ": it was cut short; is the disk full?"
        end
        return format("the worldserver can't write %s. Set AzerothAI.StateDir in worldserver.conf "
            .. "to a folder that it can write to, with no space in its path", problem)
    end
end

---------------------------------------------------------------------------------------------------
-- Who is in the world
---------------------------------------------------------------------------------------------------

-- Lookups miss anyone between maps, so presence is kept from the login and logout hooks.
local present = {} -- guid: what was last seen of the player, and what this script holds for it
local humans = {} -- the same entries, for humans only
local armored = {} -- the same entries, for the protected only
local loading = {} -- guid: the target of a login that was asked for and has not been checked yet
local protected = {} -- folded name: true

local world = {}
do
    local IN_FLIGHT = 0x100

    local function is_bot(player)
        if player.IsBot then return player:IsBot() end
        return player:GetPlayerIP() == "bot"
    end

    function world.add(guid, account, name, bot)
        local entry = {
            guid = guid, account = account, name = name, key = text.fold(name), bot = bot,
            head = format("[%d,%d,%s,", guid, account, json.quote(name)),
            level = 0, map = 0, zone = 0, guild = 0,
        }
        present[guid] = entry
        humans[guid] = not bot and entry or nil
        armored[guid] = protected[entry.key] and entry or nil
        return entry
    end

    function world.admit(player)
        local entry = world.add(player:GetGUIDLow(), player:GetAccountId(), player:GetName(),
            is_bot(player))
        entry.level, entry.map = player:GetLevel(), player:GetMapId()
        entry.guild = player:GetGuildId()
        return entry
    end

    function world.remove(guid)
        present[guid], humans[guid], armored[guid] = nil, nil, nil
    end

    local function has_other_human(group, guid)
        if next(humans) == nil then return false end
        for _, member in ipairs(group:GetMembers()) do
            local other = member:GetGUIDLow()
            if humans[other] and other ~= guid then return true end
        end
        return false
    end

    -- Brings the entry up to date, and returns the player unless it is between maps.
    function world.look(entry, player)
        if not player then
            player = GetPlayerByGUID(entry.guid)
        elseif not player:IsInWorld() then
            player = nil
        end
        entry.in_transit = not player or player:HasUnitState(IN_FLIGHT)
        if not player then return nil end
        entry.level, entry.guild = player:GetLevel(), player:GetGuildId()
        entry.map, entry.zone = player:GetMapId(), player:GetZoneId()
        entry.dead, entry.fighting = not player:IsAlive(), player:IsInCombat()
        entry.in_instance = player:GetInstanceId() ~= 0
        local group = player:GetGroup()
        entry.grouped = group ~= nil
        entry.with_human = entry.grouped and has_other_human(group, entry.guid)
        return player
    end

    local function flags(entry)
        return (entry.bot and 1 or 0) + (entry.dead and 2 or 0) + (entry.fighting and 4 or 0)
            + (entry.in_instance and 8 or 0) + (entry.grouped and 16 or 0)
            + (entry.with_human and 32 or 0)
            + (entry.conduct and entry.conduct.intent == "paused" and 64 or 0)
            + (entry.in_transit and 128 or 0)
    end

    -- The protocol's player array as it is now, encoded.
    function world.row(entry, player)
        world.look(entry, player)
        return format("%s%d,%d,%d,%d,%d]",
            entry.head, entry.level, entry.map, entry.zone, flags(entry), entry.guild)
    end

    function world.who(entry, player)
        return json.verbatim(world.row(entry, player))
    end

    function world.is_near(player, map, x, y, yards)
        return player:GetMapId() == map
            and (player:GetX() - x) ^ 2 + (player:GetY() - y) ^ 2 <= yards ^ 2
    end

    -- The entry of whoever has this guid, asking the server too in case a hook was missed.
    function world.find(guid)
        if present[guid] then return present[guid] end
        local player = GetPlayerByGUID(guid)
            or settings.has_playerbots() and GetRandomPlayerbotMgr():GetPlayerBot(guid)
        return player and world.admit(player) or nil
    end

    function world.named(name)
        expect(text.is_name(name), "a player is given by its name")
        return GetPlayerByName(name) or refuse("absent", "%s is not in the world", name)
    end
end

---------------------------------------------------------------------------------------------------
-- The outbox: events and results that wait to be sent, and snapshots
---------------------------------------------------------------------------------------------------

-- An item is JSON, or a function that gives it. An event's place in the queue is its number.
local events, results = Queue.new(), Queue.new()

local outbox = {}
do
    local MAX_EVENTS, MAX_EVENT_BYTES = 4000, 1048576
    local event_bytes = 0
    local snapshot -- the guids that are still to be sent
    local synced_at = 0 -- the number of the event that ended the last snapshot

    -- Drops the items up to this place: they were delivered, or never will be.
    function outbox.drop(queue, last)
        while queue.first <= last do
            local item = queue:pop()
            if queue == events and type(item) == "string" then event_bytes = event_bytes - #item end
        end
        if queue.batch_end and queue.batch_end <= last then queue.batch_end = nil end
    end

    function outbox.start_snapshot()
        snapshot = {}
    end

    function outbox.resync()
        -- Made when it is sent, so that it is true however long it has waited.
        events:push(outbox.hello)
        outbox.start_snapshot()
        for _, entry in pairs(armored) do entry.mourned = false end
    end

    function outbox.is_syncing()
        return snapshot ~= nil or events.first <= synced_at
    end

    local function push_event(encoded)
        if events:size() >= MAX_EVENTS or event_bytes > MAX_EVENT_BYTES then
            outbox.drop(events, events.last)
            outbox.resync()
        end
        events:push(encoded)
        event_bytes = event_bytes + #encoded
    end

    function outbox.emit(kind, fields)
        fields.kind, fields.at = kind, os.time()
        push_event(json.encode(fields))
    end

    -- An event about a player: the common case, so it avoids the general encoder.
    function outbox.tell(kind, entry, player, fields)
        push_event(format('{"kind":"%s","at":%d,"who":%s%s', kind, os.time(),
            world.row(entry, player), fields and "," .. json.encode(fields):sub(2) or "}"))
    end

    function outbox.continue_snapshot(count)
        if not snapshot then return end
        -- It must not fill the buffer itself, since that would start it again.
        if events:size() > MAX_EVENTS / 2 or event_bytes > MAX_EVENT_BYTES / 4 then return end
        local current, first = snapshot, snapshot.guids == nil
        current.guids = current.guids or keys_of(present)
        local guids, rows = current.guids, {}
        for _ = 1, min(count, #guids) do
            local entry = present[table.remove(guids)]
            if entry then rows[#rows + 1] = world.row(entry) end
        end
        push_event(format('{"kind":"snapshot","at":%d,"first":%s,"last":%s,"players":[%s]}',
            os.time(), tostring(first), tostring(#guids == 0), concat(rows, ",")))
        if #guids == 0 and snapshot == current then snapshot, synced_at = nil, events.last end
    end
end

---------------------------------------------------------------------------------------------------
-- Running operations
---------------------------------------------------------------------------------------------------

-- kind: function(op). It returns the result's value, refuses, or returns `runner.wait(...)`.
local operations = {}

local runner = { WAIT_MS = 15000 }
do
    local MAX_BACKLOG = 5000
    local MAX_REMEMBERED, MAX_REMEMBERED_BYTES = 8192, 2097152
    local MAX_ERROR_BYTES = 1000
    local SPREAD_MS = 500
    local WAITING = {}

    local paced, prompt = Queue.new(), Queue.new()
    local last_slot = -math.huge
    local waits, timers = Queue.new(), {}
    local known = {} -- id: its result, or WAITING
    -- Repeating a creation or an erase does harm, so routine results never push theirs out.
    local lasting, passing = { ids = Queue.new(), bytes = 0 }, { ids = Queue.new(), bytes = 0 }

    local function remember(memory, id, encoded)
        known[id], memory.bytes = encoded, memory.bytes + #encoded
        memory.ids:push(id)
        while memory.ids:size() > MAX_REMEMBERED or memory.bytes > MAX_REMEMBERED_BYTES do
            local oldest = memory.ids:pop()
            known[oldest], memory.bytes = nil, memory.bytes - #known[oldest]
        end
    end

    -- The creations and erases as { id, result }, oldest first.
    function runner.lasting_results()
        local list, ids = {}, lasting.ids
        for place = ids.first, ids.last do
            list[#list + 1] = { ids.items[place], known[ids.items[place]] }
        end
        return list
    end

    function runner.recall(list)
        for _, saved in ipairs(list) do remember(lasting, saved[1], saved[2]) end
    end

    local function answer(op, ok, value)
        local outcome
        if ok then
            outcome = '"ok":true,"value":' .. (value and json.encode(value) or "{}")
        else
            local refusal = getmetatable(value) == Refusal and value
                or { code = "failed", message = tostring(value) }
            outcome = format('"ok":false,"code":"%s","error":%s',
                refusal.code, json.quote(text.shorten(refusal.message, MAX_ERROR_BYTES)))
        end
        local encoded = '{"id":' .. json.quote(op.id) .. "," .. outcome .. "}"
        remember((op.kind == "create" or op.kind == "erase") and lasting or passing, op.id, encoded)
        results:push(encoded)
    end

    local function perform(op)
        if now > op.expires_at then refuse("expired", "it was not started in time") end
        if runner.closing then refuse("expired", "ALE is about to reload") end
        local operation = operations[op.kind]
        if not operation then
            refuse("unsupported", "this script has no operation %s; run `realmctl bridge install`",
                tostring(op.kind))
        end
        return operation(op)
    end

    local function run(op)
        local ok, value = pcall(perform, op)
        if not rawequal(value, WAITING) then answer(op, ok, value) end
    end

    -- Answers once `check` gives a value or refuses. It is asked each tick, from the next.
    function runner.wait(op, check, complaint)
        waits:push({
            op = op, check = check, complaint = complaint, deadline = now + runner.WAIT_MS,
        })
        return WAITING
    end

    local function recheck(wait)
        return wait.check() or now >= wait.deadline and refuse("failed", "%s", wait.complaint)
    end

    local function settle_waits()
        for _ = 1, waits:size() do
            local wait = waits:pop()
            local ok, value = pcall(recheck, wait)
            if ok and not value then waits:push(wait) else answer(wait.op, ok, value) end
        end
    end

    -- Timers of one length are due in the order in which they were set.
    function runner.after(delay, action)
        timers[delay] = timers[delay] or Queue.new()
        timers[delay]:push({ at = now + delay, action = action })
    end

    local function fire_timers()
        for _, queue in pairs(timers) do
            while queue:peek() and queue:peek().at <= now do safely(queue:pop().action) end
        end
    end

    function runner.backlog()
        return paced:size() + prompt:size() + waits:size() + results:size()
    end

    function runner.accept(op, asked_at)
        if type(op) ~= "table" or type(op.id) ~= "string" or #op.id > 200 then return end
        if runner.backlog() >= MAX_BACKLOG then
            complain("backlog", "too many operations are waiting; further ones are ignored")
        elseif known[op.id] == nil then
            known[op.id] = WAITING
            op.arrived_at = now
            op.expires_at = asked_at + (type(op.ttl_ms) == "number" and op.ttl_ms or -1)
            local lane = type(op.gap_ms) == "number" and paced or prompt
            lane:push(op)
        elseif known[op.id] ~= WAITING then
            results:push(known[op.id])
        end
    end

    -- Slots are counted from the last slot, not from when its tick came, which keeps the mean
    -- pace. None lies before the operation arrived or before this tick, so idleness saves none up.
    local function run_paced(tick_ms)
        local op = paced:peek()
        if not op then return false end
        if now <= op.expires_at and not runner.closing then
            local slot = max(last_slot + op.gap_ms, op.arrived_at, now - tick_ms)
            if slot > now then return false end
            last_slot = slot
        end
        run(paced:pop())
        return true
    end

    -- A burst of prompt operations is spread over several ticks. The server's own share of the
    -- work counts too: all of it stops at a tenth of a tick, though each lane has one go first.
    function runner.work(tick_ms)
        fire_timers()
        settle_waits()
        local stop_at = now + max(2, tick_ms / 10)
        local share = min(max(2, prompt:size() * tick_ms / SPREAD_MS), prompt:size())
        repeat
            local did_paced = run_paced(tick_ms)
            if share >= 1 then run(prompt:pop()) end
            share = share - 1
        until not did_paced and share < 1 or read_clock() >= stop_at
    end
end

---------------------------------------------------------------------------------------------------
-- The link to realmctl
---------------------------------------------------------------------------------------------------

local link = { poll_ms = settings.poll_ms() }
do
    -- ALE's own timeouts add up to 13 s, and when one strikes nobody is told.
    local WATCHDOG_MS = 15000
    local EVENT_SPACING_MS = 50
    local MAX_BATCH, MAX_BATCH_BYTES, MAX_REPLY_BYTES = 500, 262144, 2097152
    local REFUSED = set_of({ 400, 413, 422 })
    local CLOSE_WITHIN_MS = 45000

    local url, headers
    local request -- the one in flight
    local sent_at, retry_at, abandoned_at = -math.huge, 0, -math.huge
    local failures, more, last_queue, mean_tick_ms = 0, false, nil, nil
    local close_by

    local function fail(topic, message)
        failures = failures + 1
        retry_at = sent_at + min(500 * 2 ^ min(failures, 5), WATCHDOG_MS)
        -- The settings are read again, so `reload config` is enough to correct them.
        url = nil
        complain(topic, message)
    end

    local function take_reply(asked, reply)
        failures, more = 0, reply.more == true
        if asked.queue then outbox.drop(asked.queue, asked.last) end
        if reply.resync == true and not outbox.is_syncing() then outbox.resync() end
        if reply.boot == BOOT and type(reply.ops) == "table" and not runner.closing then
            for _, op in ipairs(reply.ops) do runner.accept(op, sent_at) end
        end
    end

    local function parse_reply(body)
        if #body > MAX_REPLY_BYTES then return nil end
        local ok, reply = pcall(json.decode, body)
        return ok and type(reply) == "table" and (reply.boot or reply.ops) and reply
    end

    local function on_response(slot, status, body)
        if not request or request.slot ~= slot then return end
        read_clock()
        local asked = request
        request = nil
        local reply = status == 200 and parse_reply(body)
        if reply then
            take_reply(asked, reply)
        elseif status == 401 or status == 403 then
            fail("token", format("realmctl at %s refused the token (%d). Set AzerothAI.Token to "
                .. "its ALE_BRIDGE_TOKEN, then run `reload config`.", url, status))
        elseif REFUSED[status] or status == 429 or status >= 500 then
            if REFUSED[status] and asked.queue then
                outbox.drop(asked.queue, asked.last)
                outbox.resync()
            end
            fail("status", format("realmctl at %s answered %d: %s", url, status,
                (text.shorten(body, 200):gsub(text.CONTROL, " "))))
        else
            fail("url", format("what answers at %s (%d) is not realmctl. Set AzerothAI.Url to its "
                .. "address, with no path, then run `reload config`.", url, status))
        end
    end

    -- ALE never releases the callback of a failed request, so a fixed few are used in turn. There
    -- are more than its queue can hold, so a late one is never taken for the current one.
    local callbacks, slot = {}, 0
    for index = 1, 32 do
        callbacks[index] = function(status, body) safely(on_response, index, status, body) end
    end

    -- A batch that is sent again holds the same items, so that realmctl can tell it by `seq`.
    local function next_batch(queue)
        local items, bytes = {}, 0
        for place = queue.first, queue.batch_end or min(queue.last, queue.first + MAX_BATCH - 1) do
            local item = queue.items[place]
            if type(item) == "function" then item = item() end
            items[#items + 1], bytes = item, bytes + #item
            if bytes > MAX_BATCH_BYTES and not queue.batch_end then break end
        end
        queue.batch_end = queue.first + #items - 1
        return concat(items, ",")
    end

    local function post(route, fields)
        local body = format('{"protocol":%d,"boot":"%s","tick_ms":%.0f,',
            PROTOCOL, BOOT, mean_tick_ms) .. fields .. "}"
        HttpRequest("POST", url .. "/api/bridge/ale/" .. route, body, "application/json", headers,
            callbacks[slot])
    end

    local function configure()
        local address, token = settings.endpoint()
        if address then
            url, headers = address, { Authorization = "Bearer " .. token }
        else
            retry_at = now + WATCHDOG_MS
            complain("settings", token .. " in worldserver.conf, then run `reload config`.")
        end
        return address
    end

    local function send(queue)
        if not (url or configure()) then return end
        local items = queue and next_batch(queue)
        slot, sent_at, more, last_queue = slot % #callbacks + 1, now, false, queue
        request = { slot = slot, queue = queue, last = queue and queue.batch_end }
        if queue == events then
            post("event", format('"seq":%.0f,"events":[', queue.first) .. items .. "]")
        elseif queue == results then
            post("result", '"results":[' .. items .. "]")
        else
            HttpRequest("GET", format("%s/api/bridge/ale/poll?protocol=%d&boot=%s&tick_ms=%.0f",
                url, PROTOCOL, BOOT, mean_tick_ms), headers, callbacks[slot])
        end
    end

    -- The two take turns. Events go first, so that an effect is known before its result.
    local function send_next()
        local has_events, has_results = events:size() > 0, results:size() > 0
        if has_results and (last_queue == events or not has_events) then
            send(results)
        elseif has_events then
            if has_results or more or now >= sent_at + EVENT_SPACING_MS then send(events) end
        elseif more or failures > 0 or now >= sent_at + link.poll_ms then
            send(nil)
        end
    end

    -- A reply that comes after a reload aborts the server, so one that is overdue gets more time.
    local function reload_when_quiet()
        if now >= abandoned_at + WATCHDOG_MS then
            link.closed = true
            ReloadALE()
        end
    end

    function link.reload()
        runner.closing, close_by = true, close_by or now + CLOSE_WITHIN_MS
    end

    function link.is_up()
        return failures == 0
    end

    function link.work(tick_ms)
        mean_tick_ms = mean_tick_ms or tick_ms
        mean_tick_ms = mean_tick_ms + (tick_ms - mean_tick_ms) * tick_ms / (tick_ms + 1000)
        if request and now >= sent_at + WATCHDOG_MS then
            request, abandoned_at = nil, now
            fail("silence", format("no answer from %s. Start `realmctl serve`, or correct "
                .. "AzerothAI.Url. Plot armor holds meanwhile.", url))
        end
        if request or link.closed then return end
        if close_by and (runner.backlog() == 0 or now >= close_by) then
            reload_when_quiet()
        elseif now >= retry_at then
            send_next()
        end
    end

    -- No tick follows a shutdown, so its event leaves now or never.
    function link.say_goodbye()
        if mean_tick_ms and not (request or link.closed) and link.is_up() then send(events) end
        link.closed = true
    end
end

---------------------------------------------------------------------------------------------------
-- Plot armor
---------------------------------------------------------------------------------------------------

local armor = { names = {} }
do
    local PLAYER_TYPE = 4
    local REPORT_EVERY_MS, CHECK_EVERY_MS = 10000, 1000
    local MAX_NAMES = 5000
    local checked_at = 0

    local function names_in(content)
        local names = {}
        for name in content:gsub("^\239\187\191", ""):gmatch("[A-Za-z\128-\255]+") do
            names[#names + 1] = name
        end
        return names
    end

    local function protect(names)
        armor.names = names
        for key in pairs(protected) do protected[key] = nil end
        for _, list in ipairs({ names, armor.always }) do
            for _, name in ipairs(list) do protected[text.fold(name)] = true end
        end
        for guid, entry in pairs(present) do
            armored[guid] = protected[entry.key] and entry or nil
        end
    end

    -- The new list is whole before the old one goes. Windows won't rename onto a file.
    local function save(names)
        local path = files.path("protected.txt")
        local problem = files.write(path .. ".new", concat(names, "\n") .. "\n")
        if not problem and not os.rename(path .. ".new", path) then
            os.remove(path)
            os.rename(path .. ".new", path)
        end
        return problem
    end

    local function report_hit(entry, player, damage)
        if now >= (entry.hit_reported_at or -math.huge) + REPORT_EVERY_MS then
            entry.hit_reported_at = now
            outbox.tell("armor", entry, player, { damage = damage })
        end
    end

    -- Runs for every hit on the realm. A creature can have the same low guid as a player.
    local function on_damage(_, _, target, damage)
        local entry = armored[target:GetGUIDLow()]
        if not entry or target:GetTypeId() ~= PLAYER_TYPE then return end
        local health = target:GetHealth()
        if health > 0 and damage >= health then
            safely(report_hit, entry, target, damage)
            return health - 1
        end
    end

    function armor.report_death(entry, player)
        if armored[entry.guid] and not entry.mourned then
            entry.mourned = true
            outbox.tell("protected_died", entry, player)
        end
    end

    -- Some deaths fire no hook at all.
    function armor.work()
        if now < checked_at + CHECK_EVERY_MS then return end
        checked_at = now
        for guid, entry in pairs(armored) do
            local player = GetPlayerByGUID(guid)
            if player and player:IsAlive() then
                entry.mourned = false
            elseif player then
                armor.report_death(entry, player)
            end
        end
    end

    function armor.start()
        local path = files.path("protected.txt")
        armor.always = names_in(tostring(GetConfigValue("AzerothAI.ProtectedCharacter")))
        protect(names_in(files.read(path) or files.read(path .. ".new") or ""))
        local from_players = pcall(RegisterPlayerEvent, 66, on_damage)
        local from_creatures = pcall(RegisterAllCreatureEvent, 7, on_damage)
        armor.works = from_players and from_creatures
        if not armor.works then
            complain("armor", "plot armor is off: this mod-ale has no damage hooks. Update it.")
        end
    end

    function operations.protect(op)
        expect(is_list(op.names, text.is_name) and #op.names <= MAX_NAMES,
            "`names` is a list of 5,000 character names at most")
        if not armor.works and #op.names > 0 then
            refuse("unsupported", "this mod-ale has no damage hooks; update it")
        end
        protect(op.names)
        local problem = save(op.names)
        if problem then refuse("failed", "armor holds only until a restart: %s", problem) end
    end

    function operations.resurrect(op)
        expect(text.is_name(op.name), "`name` is a character's name")
        if not protected[text.fold(op.name)] then
            refuse("forbidden", "%s is not protected", op.name)
        end
        local player = world.named(op.name)
        if not player:IsAlive() then player:ResurrectPlayer(1, false) end
        if not player:IsAlive() then refuse("failed", "another script keeps %s dead", op.name) end
        return { who = world.who(world.find(player:GetGUIDLow()), player) }
    end
end

---------------------------------------------------------------------------------------------------
-- Ownership, and when a bot is left alone
---------------------------------------------------------------------------------------------------

local bots = {}
do
    function bots.require_bindings()
        if not settings.has_playerbots() then
            refuse("unsupported", "this needs mod-ale from August 2026 or later, built with "
                .. "mod-playerbots, and AiPlayerbot.Enabled = 1")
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
    function bots.claim(op)
        bots.require_bindings()
        local target = bots.target(op)
        local entry = world.find(target.guid) or refuse("absent", "%s is offline", target.name)
        bots.require_match(entry, target)
        local player = world.look(entry) or refuse("busy", "%s is between maps", entry.name)
        if not (player:IsBot() and GetRandomPlayerbotMgr():GetPlayerBot(entry.guid)) then
            refuse("not_ours", "a human controls %s", entry.name)
        end
        return entry, player, player:GetBotAI() or refuse("busy", "%s has no AI yet", entry.name)
    end

    function bots.require_free_of_humans(entry)
        if entry.with_human then refuse("busy", "%s is grouped with a human", entry.name) end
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
end

---------------------------------------------------------------------------------------------------
-- Creating, logging in, logging out and erasing
---------------------------------------------------------------------------------------------------

local lifecycle = {}
do
    local MAX_DUMP_BYTES = 16384
    local KEEP_DUMP_MS, WATCH_LOGIN_MS, BAR_LOGIN_MS = 2000, 120000, 60000
    local dumps, dump_count = {}, 0 -- folded name: the file that a queued command will read
    local erasing = {}

    -- How many times the pattern fills a comma-separated list, with nothing left over.
    local function count_items(list, pattern)
        local rest, count = (list .. ", "):gsub(pattern .. ", ", "")
        return rest == "" and count
    end

    -- The server runs the line as SQL, and aborts on a syntax error.
    local function is_whole_insert(dump)
        local columns, values = dump:match("^INSERT INTO `characters` (.-)VALUES %((.*)%);$")
        local count = values and not dump:find(text.CONTROL) and count_items(values, "'[^'\\]*'")
        -- It reads race, class, gender and level as numbers without checking.
        if not count or not values:find("^" .. ("'[^']*', "):rep(3) .. ("'[0-9]+', "):rep(4)) then
            return false
        end
        return columns == ""
            or count == count_items(columns:match("^%((.*)%) $") or "", "`[A-Za-z0-9_]+`")
    end

    local function dump_path()
        dump_count = dump_count + 1
        local name = format("%s_%d.dump", BOOT, dump_count)
        local path = files.path(name)
        -- `pdump load` can't take a path with a space; a bare name is in the working directory.
        return path:find(" ", 1, true) and files.bare(name) or path
    end

    local function remove_dump(key)
        os.remove(dumps[key])
        dumps[key] = nil
    end

    function lifecycle.remove_dumps()
        for key in pairs(dumps) do remove_dump(key) end
    end

    function operations.create(op)
        expect(text.is_name(op.name), "`name` is letters only")
        -- The server takes an account that is all digits for an id.
        expect(type(op.account) == "string" and #op.account <= 32
            and op.account:find("^[A-Za-z0-9_.-]+$") and op.account:find("[A-Za-z]"),
            "`account` is an account's name, in letters and digits")
        local dump = type(op.dump) == "string" and #op.dump <= MAX_DUMP_BYTES
            and op.dump:gsub("\r?\n$", "")
        expect(dump and is_whole_insert(dump), "`dump` is one whole INSERT INTO `characters` line")
        local key = text.fold(op.name)
        if dumps[key] then refuse("present", "%s is being created already", op.name) end
        local path = dump_path()
        local problem = files.write(path, dump .. "\n")
        if problem then refuse("failed", "%s", problem) end
        dumps[key] = path
        runner.after(KEEP_DUMP_MS, function() remove_dump(key) end)
        RunCommand(format("pdump load %s %s %s", path, op.account, op.name))
    end

    -- The watch outlasts the operation, because a slow database can land a login much later.
    function lifecycle.watch_login(target)
        loading[target.guid] = target
        runner.after(WATCH_LOGIN_MS, function()
            if loading[target.guid] == target then loading[target.guid] = nil end
        end)
    end

    -- The server logs in whoever has the guid now, and only then can it be seen who that is.
    function lifecycle.check_logins()
        for guid, target in pairs(loading) do
            local entry = present[guid]
            if entry and (not entry.bot or GetRandomPlayerbotMgr():GetPlayerBot(guid)) then
                loading[guid], target.arrived = nil, entry
                if entry.bot and not bots.matches(entry, target) then
                    GetRandomPlayerbotMgr():LogoutPlayerBot(GetPlayerGUID(guid))
                end
            end
        end
    end

    local function login_result(target)
        local entry = target.arrived
        if not entry then return nil end
        bots.require_match(entry, target)
        if present[entry.guid] ~= entry then refuse("failed", "%s left again", entry.name) end
        local player = GetRandomPlayerbotMgr():GetPlayerBot(entry.guid)
        return player and player:GetBotAI() and { who = world.who(entry, player) }
    end

    function operations.login(op)
        bots.require_bindings()
        local target = bots.target(op)
        local entry, earlier = world.find(target.guid), loading[target.guid]
        if entry then
            bots.require_match(entry, target)
            refuse("present", "%s is online", target.name)
        end
        if earlier and now < (earlier.awaited_until or 0) then
            refuse("present", "%s is loading", target.name)
        end
        if erasing[target.guid] then refuse("forbidden", "%s is being erased", target.name) end
        target.awaited_until = now + runner.WAIT_MS
        lifecycle.watch_login(target)
        GetRandomPlayerbotMgr():AddPlayerBot(GetPlayerGUID(target.guid), 0)
        return runner.wait(op, function() return login_result(target) end,
            target.name .. " did not enter the world; the worldserver's log may say why")
    end

    function operations.logout(op)
        local guid = bots.target(op).guid
        if loading[guid] and not present[guid] and now < (loading[guid].awaited_until or 0) then
            refuse("busy", "%s is loading", op.target.name)
        end
        local entry = bots.claim(op)
        if op.spare_grouped then bots.require_free_of_humans(entry) end
        -- This frees the player: nothing may touch it afterwards.
        GetRandomPlayerbotMgr():LogoutPlayerBot(GetPlayerGUID(guid))
        if present[guid] then refuse("failed", "%s is still in the world", entry.name) end
    end

    function operations.erase(op)
        local target = bots.target(op)
        local guid = target.guid
        if protected[text.fold(target.name)] then
            refuse("forbidden", "%s is protected", target.name)
        end
        if world.find(guid) or loading[guid] then
            refuse("present", "%s is in the world, or loading", target.name)
        end
        erasing[guid] = true
        runner.after(BAR_LOGIN_MS, function() erasing[guid] = nil end)
        RunCommand(format("character erase %d", guid))
    end
end

---------------------------------------------------------------------------------------------------
-- Conduct: where a bot is, what it does there, and who may recruit it
---------------------------------------------------------------------------------------------------

local conduct = {}
do
    local COMBAT, NON_COMBAT = 0, 1
    local SIGHT_YARDS, ARRIVED_YARDS = 120, 30
    local SWEEP_MS, MAX_SWEPT = 30000, 10

    local MANAGED = {
        "new rpg", "grind", "rpg", "move random", "stay", "follow", "passive", "pvp", "mount",
    }
    -- No intent is `passive`: a passive bot does not defend itself.
    local STRATEGIES = {
        quest = set_of({ "new rpg", "grind", "pvp", "mount" }),
        grind = set_of({ "grind", "move random", "pvp", "mount" }),
        wander = set_of({ "move random", "pvp", "mount" }),
        town = set_of({ "rpg", "pvp", "mount" }),
        tavern = set_of({ "stay", "pvp" }),
        rest = set_of({ "stay", "pvp" }),
        paused = set_of({ "stay" }),
    }
    local STARTS_FIGHTS = set_of({ "grind", "pvp" })
    local ESCORT = "+follow,+mount,-stay,-new rpg,-grind,-rpg,-move random,-passive"
    local RECRUITERS = set_of({ "anyone", "guild", "nobody" })

    local function wants(wanted, strategy)
        return STRATEGIES[wanted.intent][strategy] == true
            and (wanted.aggressive or not STARTS_FIGHTS[strategy])
    end

    local function lost_strategies(wanted, ai)
        local changes = {}
        for _, strategy in ipairs(MANAGED) do
            local on = wants(wanted, strategy)
            if ai:HasStrategy(strategy, NON_COMBAT) ~= on then
                changes[#changes + 1] = (on and "+" or "-") .. strategy
            end
        end
        return changes[1] and concat(changes, ",")
    end

    -- Returns whether the bot has its strategies now.
    local function set_strategies(wanted, ai)
        local changes = lost_strategies(wanted, ai)
        if ai:HasStrategy("passive", COMBAT) then ai:ChangeStrategy("-passive", COMBAT) end
        if not changes then return true end
        ai:ChangeStrategy(changes, NON_COMBAT)
        return not lost_strategies(wanted, ai)
    end

    function conduct.reset_strategies(entry, ai)
        ai:ResetStrategies()
        if entry.conduct then set_strategies(entry.conduct, ai) end
    end

    local function use_spell(player, spell)
        if not player:HasSpell(spell) then player:LearnSpell(spell) end
        player:CastSpell(player, spell, true)
    end

    -- Playerbots dismounts for a fight, and mounts again by itself.
    local function saddle(wanted, player)
        if player:IsFlying() then return end
        if wanted.mount or not wants(wanted, "mount") then player:Dismount() end
        if wanted.mount then use_spell(player, wanted.mount) end
    end

    -- A companion is lost by a death or a change of map.
    local function accompany(entry, player)
        local spell = entry.conduct.companion
        if spell and (entry.summoned ~= spell or GetGUIDLow(player:GetCritterGUID()) == 0) then
            entry.summoned = spell
            use_spell(player, spell)
        end
    end

    local function equip_for_walk(entry, player)
        if not (entry.setting_out or entry.conduct.companion) then return end
        if bots.occupation(entry, player) then return end
        accompany(entry, player)
        if entry.setting_out then saddle(entry.conduct, player) end
        entry.setting_out = false
    end

    -- It is told once to follow, so that the human's own orders stand.
    local function escort(entry, ai)
        if not entry.escorting then
            entry.escorting = true
            ai:ChangeStrategy(ESCORT, NON_COMBAT)
            ai:ChangeStrategy("-passive", COMBAT)
        end
        if ai:HasStrategy("flee", COMBAT) then ai:ChangeStrategy("-flee", COMBAT) end
    end

    local function release(entry, ai)
        if entry.escorting then
            entry.escorting = false
            ai:SetMaster()
            ai:ResetStrategies()
        end
    end

    -- Keeps a directed bot to its conduct, and tells realmctl of what only it can put right.
    function conduct.tend(entry)
        local player = entry.conduct and not entry.arriving and world.look(entry)
        local ai = player and player:GetBotAI()
        if not ai then return end
        if entry.with_human then return escort(entry, ai) end
        if entry.in_instance then return end
        release(entry, ai)
        local settled = set_strategies(entry.conduct, ai)
        local astray = entry.post and entry.zone ~= entry.post
            and not (entry.dead or entry.in_transit)
        -- Each trouble is told once, or realmctl's answer to it would start a loop.
        if astray or not (settled or entry.stubborn) then
            outbox.tell("unsettled", entry, player)
        end
        entry.stubborn, entry.post = not settled, not astray and entry.post
        equip_for_walk(entry, player)
    end

    local round, round_size, round_began, credit = {}, 0, 0, 0

    local function sweep(tick_ms)
        if #round == 0 then
            if now < round_began + SWEEP_MS then return end
            round, round_began = keys_of(present), now
            round_size = #round
        end
        credit = min(credit + round_size * tick_ms / SWEEP_MS, MAX_SWEPT)
        while credit >= 1 and #round > 0 do
            local entry = present[table.remove(round)]
            credit = credit - 1
            if entry then conduct.tend(entry) end
        end
    end

    -- On the corpse run after a few deaths, Playerbots empties a bot's bags, respecs it and sends
    -- it anywhere. Raising it as soon as it has released means that there is no corpse run.
    local ghosts = {}

    function conduct.note_release(entry)
        if entry.conduct then ghosts[entry.guid] = true end
    end

    local function raise_ghosts()
        for guid in pairs(ghosts) do
            local entry = present[guid]
            local player = entry and entry.conduct and world.look(entry)
            if player or not (entry and entry.conduct) then ghosts[guid] = nil end
            if player and entry.dead and not (entry.with_human or entry.in_instance) then
                player:ResurrectPlayer(1, false)
            end
        end
    end

    local reserved = {} -- folded name: the entry of a bot that not everyone may invite
    local stop_vetting

    local function may_invite(inviter, name)
        local entry = reserved[text.fold(name)]
        if not entry then return true end
        world.look(entry)
        if entry.conduct.recruitable_by == "guild" and entry.guild ~= 0
            and entry.guild == inviter:GetGuildId() then
            return true
        end
        inviter:SendBroadcastMessage(entry.name .. " declines your group invitation.")
        return false
    end

    -- Once this event has a handler, an invitation needs a `true`, and any `true` overrules the
    -- other scripts. So the handler is there only while it is needed.
    local function on_invite(_, inviter, name)
        local ok, allowed = pcall(may_invite, inviter, name)
        return not ok or allowed
    end

    local function vet_invitations()
        local needed = next(reserved) ~= nil
        if needed and not stop_vetting then
            stop_vetting = RegisterPlayerEvent(55, on_invite)
        elseif stop_vetting and not needed then
            stop_vetting()
            stop_vetting = nil
        end
    end

    function conduct.assign(entry, wanted)
        entry.conduct = wanted
        reserved[entry.key] = wanted and wanted.recruitable_by ~= "anyone" and entry or nil
    end

    function conduct.work(tick_ms)
        raise_ghosts()
        vet_invitations()
        sweep(tick_ms)
    end

    local function read_conduct(given)
        expect(type(given) == "table" and STRATEGIES[given.intent], "`conduct` needs an intent")
        local function spell(id)
            expect(not id or id == 0 or is_id(id), "`mount` and `companion` are spell ids")
            return is_id(id) and id
        end
        local recruitable_by = given.recruitable_by or "anyone"
        expect(RECRUITERS[recruitable_by], "`recruitable_by` is anyone, guild or nobody")
        return {
            intent = given.intent, aggressive = given.aggressive ~= false,
            mount = spell(given.mount), companion = spell(given.companion),
            recruitable_by = recruitable_by,
        }
    end

    local function settle(entry, player, wanted, moved)
        local before, ai = entry.conduct, player:GetBotAI()
        if moved or not before or before.intent ~= wanted.intent then
            entry.setting_out = true
            -- It would otherwise walk back to where it was going before.
            if not (entry.fighting or entry.dead) then ai:Reset(true) end
        else
            wanted.companion = before.companion or wanted.companion
            entry.setting_out = entry.setting_out or wanted.mount ~= before.mount
        end
        entry.post = entry.zone
        conduct.assign(entry, wanted)
        conduct.tend(entry)
        return { who = world.who(entry, player), zone = entry.zone }
    end

    local function is_watched(player, entry, map, x, y)
        local from_x, from_y = player:GetX(), player:GetY()
        for guid, human in pairs(humans) do
            local watcher = (human.map == map or human.map == entry.map) and GetPlayerByGUID(guid)
            if watcher and (world.is_near(watcher, map, x, y, SIGHT_YARDS)
                or world.is_near(watcher, entry.map, from_x, from_y, SIGHT_YARDS)) then
                return true
            end
        end
        return false
    end

    local function is_point(point)
        return is_list(point, function(value) return type(value) == "number" end)
            and #point == 4 and is_integer(point[1], 0, 65535)
    end

    local function move(op, entry, player, wanted)
        local map, x, y, z = unpack(op.point)
        bots.require_idle(entry, player)
        if not op.in_sight and is_watched(player, entry, map, x, y) then
            refuse("busy", "a human would see %s move", entry.name)
        end
        if not player:Teleport(map, x, y, z, 0) then
            refuse("failed", "the server refused to move %s there", entry.name)
        end
        entry.arriving = op
        runner.after(runner.WAIT_MS, function()
            if entry.arriving == op then entry.arriving = nil end
        end)
        return runner.wait(op, function()
            if present[entry.guid] ~= entry then refuse("absent", "%s logged out", entry.name) end
            local arrived = GetPlayerByGUID(entry.guid)
            if not (arrived and world.is_near(arrived, map, x, y, ARRIVED_YARDS)) then return end
            entry.arriving = nil
            return settle(entry, world.look(entry, arrived), wanted, true)
        end, entry.name .. " did not arrive")
    end

    function operations.direct(op)
        local wanted = read_conduct(op.conduct)
        expect(op.point == nil or is_point(op.point), "`point` is [map, x, y, z]")
        local entry, player = bots.claim(op)
        bots.require_free_of_humans(entry)
        if op.point then return move(op, entry, player, wanted) end
        if entry.arriving then refuse("busy", "%s is in transit", entry.name) end
        return settle(entry, player, wanted, false)
    end
end

---------------------------------------------------------------------------------------------------
-- Gear and the backpack
---------------------------------------------------------------------------------------------------

local kit = {}
do
    local LAST_WORN_SLOT = 17
    local BACKPACK, FIRST_POCKET, LAST_POCKET = 255, 23, 38
    -- slot: the level from which it should be filled. Off hand and ranged depend on the spec.
    local FILLED_FROM = {
        [0] = 30, [1] = 30, [2] = 20, [4] = 5, [5] = 5, [6] = 1, [7] = 5, [8] = 5, [9] = 5,
        [10] = 20, [11] = 20, [12] = 50, [13] = 50, [14] = 5, [15] = 1,
    }

    -- The slots that are empty or hold what the bot can't use, and the guids of the other items.
    function kit.inspect(player)
        local level, found = player:GetLevel(), { bad = {}, fine = {} }
        for slot = 0, LAST_WORN_SLOT do
            local item = player:GetEquippedItemBySlot(slot)
            if item and player:CanUseItem(item) then
                found.fine[slot] = item:GetGUID()
            elseif item or level >= (FILLED_FROM[slot] or math.huge) then
                found.bad[#found.bad + 1] = slot
                found.unusable = found.unusable or item ~= nil
            end
        end
        return found
    end

    -- Returns the item that belongs in the slot, if the factory has moved it to the bags.
    local function vacate(player, slot, guid)
        local worn = player:GetEquippedItemBySlot(slot)
        if worn and worn:GetGUID() == guid then return nil end
        local own = player:GetItemByGUID(guid)
        if own and worn then player:RemoveItem(worn, worn:GetCount()) end
        return own
    end

    -- The factory can't fill single slots: it also swaps good items into the bags for new ones.
    -- Those swaps are undone. Its second argument, if true, would destroy all that is worn.
    function kit.mend(player, factory, found)
        factory:InitEquipment(not found.unusable, false)
        -- All the new items go first: one can be a copy of a unique item from another slot.
        local displaced = {}
        for slot, guid in pairs(found.fine) do displaced[slot] = vacate(player, slot, guid) end
        for slot = 0, LAST_WORN_SLOT do
            if displaced[slot] then player:EquipItem(displaced[slot], slot) end
        end
    end

    local EPIC, WEAPON, MISCELLANY, REAGENT = 4, 2, 15, 1
    local KEPT_CLASSES = set_of({ 1, 11, 12, 13 }) -- bags, quivers, quest items, keys
    local SUPPLY_CLASSES = set_of({ 0, 5, 6 }) -- consumables, reagents, ammunition
    local TOOL_WEAPONS = set_of({ 14, 20 }) -- picks, hammers and knives; fishing poles
    local TOOLS = set_of({
        6948, -- hearthstone
        2901, 5956, 6219, 6256, 7005, 20815, 20824, 39505, 40772, -- tools of the professions
        6218, 6339, 11130, 11145, 16207, 22461, 22462, 22463, 44452, -- enchanting rods
        5175, 5176, 5177, 5178, 46978, -- totems
    })

    local function is_worth_keeping(item, keep, supplies)
        local id, class, subclass = item:GetEntry(), item:GetClass(), item:GetSubClass()
        if keep[id] or TOOLS[id] or KEPT_CLASSES[class] or item:GetQuality() >= EPIC
            or class == WEAPON and TOOL_WEAPONS[subclass] then
            return true
        end
        local is_first = not supplies[id]
        supplies[id] = true
        return is_first and (SUPPLY_CLASSES[class] or class == MISCELLANY and subclass == REAGENT)
    end

    -- Returns whether anything was thrown away.
    function kit.clean_backpack(player, keep)
        for slot = LAST_POCKET, FIRST_POCKET, -1 do
            if not player:GetItemByPos(BACKPACK, slot) then return false end
        end
        local supplies, cleaned = {}, false
        for slot = FIRST_POCKET, LAST_POCKET do
            local item = player:GetItemByPos(BACKPACK, slot)
            if item and not is_worth_keeping(item, keep, supplies) then
                player:RemoveItem(item, item:GetCount())
                cleaned = true
            end
        end
        return cleaned
    end
end

---------------------------------------------------------------------------------------------------
-- Outfitting and repair
---------------------------------------------------------------------------------------------------

do
    local NO_XP_GAIN = 0x02000000
    local TALENTS_FROM, MAX_RANKS = 10, 20

    local function factory(job)
        return CreatePlayerbotFactory(job.player, job.player:GetLevel(), job.build.quality or 0)
    end

    -- Mending costs the server milliseconds, so it is not tried again on a state that it has
    -- already had its go at.
    local function try_once(job, part, describe, mend)
        local tried, before = job.entry.tried, describe()
        if tried[part] == before then return false end
        mend()
        tried[part] = describe()
        return tried[part] ~= before
    end

    -- Each step returns whether it changed something.

    local function set_level(job)
        local wanted, level = job.build.level, job.player:GetLevel()
        if not wanted or wanted == level then return false end
        job.levelled = job.apply.level
            or job.apply.repair and (level < wanted or job.build.fixed_level ~= false)
        if job.levelled then job.player:SetLevel(wanted) end
        return job.levelled
    end

    -- Every login clears the flag, so setting it is not worth reporting.
    local function hold_xp(job)
        local player, fixed = job.player, job.build.fixed_level
        if fixed == false then player:RemovePlayerFlag(NO_XP_GAIN) end
        if not fixed then return false end
        player:SetPlayerFlag(NO_XP_GAIN)
        if not job.apply.repair or player:GetXP() == 0 then return false end
        player:SetLevel(player:GetLevel())
        return true
    end

    local function set_talents(job)
        local player, build = job.player, job.build
        if not build.spec or player:GetLevel() < TALENTS_FROM then return false end
        local function learn(afresh)
            factory(job):InitTalentsBySpecNo(player, build.spec, afresh)
            conduct.reset_strategies(job.entry, job.ai)
        end
        local function is_wrong_tab()
            return build.tab ~= nil and player.GetMostPointsTalentTree ~= nil
                and player:GetMostPointsTalentTree() ~= build.tab
        end
        if job.apply.spec then
            learn(true)
            return true
        end
        if not (job.apply.repair or job.levelled) then return false end
        if player:GetFreeTalentPoints() == 0 and not is_wrong_tab() then return false end
        local function describe()
            local free = player:GetFreeTalentPoints()
            return format("%d %d %s", build.spec, free, tostring(is_wrong_tab()))
        end
        return try_once(job, "talents", describe, function() learn(is_wrong_tab()) end)
    end

    local function learn_abilities(job)
        local player, tried = job.player, job.entry.tried
        if not (job.apply.basics or job.apply.repair or job.levelled) then return false end
        local level = player:GetLevel()
        if job.apply.basics or job.levelled or (tried.level or level) ~= level then
            factory(job):InitSkills()
            tried.abilities = nil
        end
        tried.level = level
        local function count() return #player:GetSpells() end
        return try_once(job, "abilities", count, function()
            local maker = factory(job)
            maker:InitClassSpells()
            -- A rank needs the one before it, and each call goes through the trainers' lists once.
            for _ = 1, MAX_RANKS do
                local known = count()
                maker:InitAvailableSpells()
                if count() == known then break end
            end
        end)
    end

    local function learn_spells(job)
        local player, learned = job.player, false
        for _, spell in ipairs(job.build.spells or {}) do
            if not player:HasSpell(spell) then
                player:LearnSpell(spell)
                learned = player:HasSpell(spell) or learned
            end
        end
        return learned
    end

    local function raise_skills(job)
        local player, raised = job.player, false
        for _, skill in ipairs(job.build.skills or {}) do
            local id, step, value, limit = unpack(skill)
            local has, has_limit = player:GetPureSkillValue(id), player:GetPureMaxSkillValue(id)
            if has < value or has_limit < limit then
                player:SetSkill(id, step, max(has, value), max(has_limit, limit))
                raised = player:GetPureSkillValue(id) > has
                    or player:GetPureMaxSkillValue(id) > has_limit or raised
            end
        end
        return raised
    end

    local function clean_backpack(job)
        return job.apply.repair
            and kit.clean_backpack(job.player, set_of(job.build.keep_items or {}))
    end

    local function set_gear(job)
        local player = job.player
        if job.apply.basics then factory(job):InitBags(false) end
        if job.apply.gear then
            -- What was worn goes to the bags.
            factory(job):InitEquipment(false, false)
            return true
        end
        if not job.apply.repair then return false end
        local found = kit.inspect(player)
        if #found.bad == 0 then return false end
        local function describe() return player:GetLevel() .. ":" .. concat(found.bad, " ") end
        return try_once(job, "gear", describe, function()
            kit.mend(player, factory(job), found)
            found = kit.inspect(player)
        end)
    end

    -- Last, because ammunition depends on the weapon, and a mount is added if none is known.
    local function supply(job)
        if not job.apply.basics then return false end
        local maker = factory(job)
        maker:InitMounts()
        maker:InitAmmo()
        maker:InitReagents()
        maker:InitPet()
        return true
    end

    local STEPS = {
        { "level", set_level }, { "xp", hold_xp }, { "talents", set_talents },
        { "abilities", learn_abilities }, { "spells", learn_spells }, { "skills", raise_skills },
        { "backpack", clean_backpack }, { "gear", set_gear }, { "basics", supply },
    }

    local function is_skill(skill)
        return is_list(skill, function(value) return is_integer(value, 0, 65535) end)
            and #skill == 4
    end

    -- Playerbots uses some of these as array indexes, unchecked.
    local RANGES = {
        class = { 1, 11 }, level = { 1, 100 }, spec = { 0, 19 }, tab = { 0, 2 }, quality = { 0, 7 },
    }
    local LISTS = { skills = is_skill, spells = is_id, keep_items = is_id }

    local function check_build(build)
        expect(type(build) == "table", "`build` is an object")
        for field, range in pairs(RANGES) do
            if build[field] ~= nil and not is_integer(build[field], range[1], range[2]) then
                refuse("invalid", "`%s` is a whole number from %d to %d", field, range[1], range[2])
            end
        end
        for field, is_item in pairs(LISTS) do
            if build[field] ~= nil and not is_list(build[field], is_item) then
                refuse("invalid", "`%s` is malformed", field)
            end
        end
    end

    function operations.outfit(op)
        check_build(op.build)
        expect(is_list(op.apply or {}), "`apply` is a list")
        local entry, player, ai = bots.claim(op)
        local job = {
            entry = entry, player = player, ai = ai,
            build = op.build, apply = set_of(op.apply or {}),
        }
        local value, class = { repaired = {} }, player:GetClass()
        if (op.build.class or class) ~= class then
            value.wrong_class = class
        else
            bots.require_free_of_humans(entry)
            -- The dead can't put anything on.
            if job.apply.repair or entry.dead then bots.require_idle(entry, player) end
            entry.tried = entry.tried or {}
            for _, step in ipairs(STEPS) do
                if step[2](job) then value.repaired[#value.repaired + 1] = step[1] end
            end
            if #value.repaired > 0 then player:SaveToDB() end
        end
        value.who = world.who(entry, player)
        return value
    end
end

---------------------------------------------------------------------------------------------------
-- Guilds and speech
---------------------------------------------------------------------------------------------------

do
    local MAX_SPEECH_BYTES = 255
    local UNIVERSAL = 0

    function operations.guild(op)
        expect(type(op.guild) == "string", "`guild` is a guild's name")
        local entry, player = bots.claim(op)
        local guild = GetGuildByName(op.guild)
            or refuse("failed", "there is no guild %s; found it in the game first", op.guild)
        if entry.guild ~= 0 and entry.guild ~= guild:GetId() then
            refuse("failed", "%s is in another guild; remove it from that one first", entry.name)
        end
        if entry.guild == 0 then guild:AddMember(player) end
        if player:GetGuildId() ~= guild:GetId() then
            refuse("failed", "the server did not let %s join %s", entry.name, op.guild)
        end
        return { who = world.who(entry, player) }
    end

    -- The core looks for commands only in a client's packets, but other scripts look for their
    -- prefixes in all chat. A bar starts one of the client's links or colours.
    local function speakable(words)
        words = text.valid_utf8(words:sub(1, 4 * MAX_SPEECH_BYTES)):gsub(text.CONTROL, " ")
        words = words:gsub("[|\\]", " "):gsub("^[ .!#/@$%%&+=~;:,?-]+", "")
        return (text.shorten(words, MAX_SPEECH_BYTES):gsub(" +$", ""))
    end

    -- Playerbots takes every whisper to a character with an AI for a command, whatever it says.
    local function listener(name)
        local player = world.named(name)
        if player:IsBot() or player:GetBotAI() then
            refuse("forbidden", "%s would take a whisper for a bot command", name)
        end
        return player
    end

    local MODES = {
        say = function(player, words) player:Say(words, UNIVERSAL) end,
        emote = function(player, words) player:TextEmote(words) end,
        whisper = function(player, words, to) player:Whisper(words, UNIVERSAL, listener(to)) end,
    }

    function operations.speak(op)
        expect(MODES[op.mode], "`mode` is say, whisper or emote")
        local words = type(op.text) == "string" and speakable(op.text) or ""
        expect(words ~= "", "`text` has nothing to say")
        local entry, player = bots.claim(op)
        MODES[op.mode](player, words, op.to)
        return { who = world.who(entry, player), text = words }
    end
end

---------------------------------------------------------------------------------------------------
-- Values that cross between JSON and ALE
---------------------------------------------------------------------------------------------------

local values = {}
do
    local MAX_DEPTH = 16
    local WIDE = set_of({ "long long", "unsigned long long" })

    local function argument(value)
        if type(value) ~= "table" then return value end
        if value == json.null then return nil end
        if value["$player"] ~= nil then return world.named(value["$player"]) end
        if value["$guid"] ~= nil then
            expect(is_id(value["$guid"]), "`$guid` is a character's guid")
            return GetPlayerGUID(value["$guid"])
        end
        local copy = {}
        for key, item in pairs(value) do copy[key] = argument(item) end
        return copy
    end

    function values.arguments(list)
        expect(is_list(list) and #list <= 32, "`args` is a list of 32 values at most")
        return unpack(argument(list), 1, #list)
    end

    local function ask(object, method)
        local ok, answer = pcall(function() return object[method](object) end)
        return ok and (type(answer) == "string" or type(answer) == "number") and answer or nil
    end

    local function describe(object)
        local class = ask(object, "GetObjectType")
        if WIDE[class] then return { ["$type"] = "int64", value = tostring(object) } end
        if not class then return { ["$type"] = type(object) } end
        return {
            ["$type"] = class, name = ask(object, "GetName"), guid = ask(object, "GetGUIDLow"),
            id = ask(object, "GetId"),
        }
    end

    local function plain(value, depth, spend)
        local kind = type(value)
        spend(kind == "string" and #value or 2)
        if kind == "nil" then return json.null end
        if kind == "string" or kind == "number" or kind == "boolean" then return value end
        if kind ~= "table" then return describe(value) end
        if depth > MAX_DEPTH then refuse("failed", "it ran, but its result nests too deeply") end
        local copy = {}
        for key, item in next, value do
            if type(key) == "string" then spend(#key) end
            copy[type(key) == "number" and key or tostring(key)] = plain(item, depth + 1, spend)
        end
        return copy
    end

    -- Encodes a list made by `pack`. Counting on the way ends a huge one early.
    function values.encode(list, limit)
        local left, copy = limit, {}
        local function spend(bytes)
            left = left - bytes
            if left < 0 then refuse("failed", "it ran, but its result is over %d bytes", limit) end
        end
        for index = 1, list.n do copy[index] = plain(list[index], 1, spend) end
        local encoded = json.encode(copy)
        left = limit
        spend(#encoded)
        return json.verbatim(encoded)
    end
end

---------------------------------------------------------------------------------------------------
-- The operator's lane
---------------------------------------------------------------------------------------------------

do
    local MAX_RESULT_BYTES = 65536
    local MAX_RAW_MS, MAX_RAW_STEPS, STEPS_PER_CHECK = 250, 5000000, 1000

    local STOPS_THE_BRIDGE = "it would remove the bridge's own hooks"
    local BARRED = {
        HttpRequest = "without a Lua callback it aborts the server",
        ClearServerEvents = STOPS_THE_BRIDGE, ClearPlayerEvents = STOPS_THE_BRIDGE,
        ClearGroupEvents = STOPS_THE_BRIDGE, ClearAllCreatureEvents = STOPS_THE_BRIDGE,
    }

    local standard = {} -- Lua's own functions, which another script may have given a new name
    for _, library in ipairs({ _G, os, io, debug, package, string, table, coroutine }) do
        for name, member in pairs(library) do
            if type(member) == "function" and tostring(name):find("^[a-z]+$") then
                standard[member] = true
            end
        end
    end

    -- ALE's functions are those that are native, as the sample is, and named in ALE's way.
    local function is_api(name, member, sample)
        return type(name) == "string" and (name:find("^[A-Z]") or name:find("^bit_"))
            and type(member) == "function" and not standard[member]
            and debug.getinfo(member, "S").source == debug.getinfo(sample, "S").source
    end

    local function find_method(name, members, sample, owner)
        expect(type(name) == "string" and #name <= 64, "`method` is a method's name")
        if is_api(name, members[name], sample) then return members[name] end
        local names = {}
        for other, member in pairs(members) do
            if is_api(other, member, sample) then names[#names + 1] = other end
        end
        refuse("unsupported", "%s has no method %s; did you mean %s?",
            owner, name, tostring(text.nearest(name, names)))
    end

    local function result_of(...)
        return values.encode(pack(...), MAX_RESULT_BYTES)
    end

    local function call_method(op, object)
        local method = find_method(op.method, getmetatable(object).__index, object.GetObjectType,
            object:GetObjectType())
        return result_of(method(object, values.arguments(op.args or {})))
    end

    function operations.global(op)
        local method = find_method(op.method, _G, GetPlayerByGUID, "ALE")
        if BARRED[op.method] then refuse("forbidden", "%s: %s", op.method, BARRED[op.method]) end
        if method == ReloadALE then method = link.reload end
        return result_of(method(values.arguments(op.args or {})))
    end

    function operations.player(op)
        return call_method(op, world.named(op.player))
    end

    function operations.playerbotAI(op)
        bots.require_bindings()
        local ai = world.named(op.player):GetBotAI() or refuse("invalid", "%s is no bot", op.player)
        return call_method(op, ai)
    end

    function operations.command(op)
        expect(type(op.command) == "string" and op.command:find("[^ ]") and #op.command <= 4096
            and not op.command:find(text.CONTROL), "`command` is one line, of 4,096 bytes at most")
        if text.fold(op.command):find("^[ .!]*reload +ale") then
            link.reload()
        else
            RunCommand(op.command)
        end
    end

    -- A single native call can't be interrupted, nor can a coroutine outside LuaJIT.
    local function run_bounded(chunk, arguments)
        local steps, deadline = 0, read_clock() + MAX_RAW_MS
        local hook, mask, count = debug.gethook()
        local function check()
            steps = steps + STEPS_PER_CHECK
            if steps < MAX_RAW_STEPS and read_clock() < deadline then return end
            -- From here on every step fails, so that a `pcall` in a loop can't carry on.
            debug.sethook(check, "", 1)
            local running = debug.getinfo(2, "f").func
            if running ~= run_bounded and running ~= pack then error("it ran for too long", 0) end
        end
        -- Compiled code calls no hook.
        if jit then jit.off(chunk, true) end
        debug.sethook(check, "", STEPS_PER_CHECK)
        local outcome = pack(pcall(chunk, unpack(arguments, 1, arguments.n)))
        debug.sethook()
        if type(hook) == "function" then debug.sethook(hook, mask, count) end
        return outcome
    end

    function operations.raw(op)
        if not settings.allows_raw() then
            refuse("forbidden", "raw Lua is off; set AzerothAI.AllowRaw = 1 in worldserver.conf")
        end
        expect(type(op.source) == "string" and op.source:byte() ~= 27, "`source` is Lua source")
        local chunk, problem = (loadstring or load)(op.source, "=raw")
        expect(chunk, problem)
        local outcome = run_bounded(chunk, pack(values.arguments(op.args or {})))
        if not outcome[1] then refuse("failed", "%s", tostring(outcome[2])) end
        return result_of(unpack(outcome, 2, outcome.n))
    end

    operations.reload = link.reload
    operations.snapshot = outbox.start_snapshot
end

---------------------------------------------------------------------------------------------------
-- Further hooks, which the operator chooses
---------------------------------------------------------------------------------------------------

local subscriptions = {} -- "family event": { pair = { family, event }, cancel = function }
do
    local MAX_HOOKS, MAX_PER_SECOND, MAX_ARGUMENT_BYTES = 100, 100, 4096
    local FAMILIES = {
        server = RegisterServerEvent, player = RegisterPlayerEvent, guild = RegisterGuildEvent,
        group = RegisterGroupEvent, bg = RegisterBGEvent, ticket = RegisterTicketEvent,
        all_creature = RegisterAllCreatureEvent,
    }
    -- For these player events, silence forbids the thing and `true` overrules every other script.
    local DECISIVE = set_of({ 48, 49, 50, 55, 59, 60 })

    local function subscribe(family, event)
        local second, count = 0, 0
        return listen(FAMILIES[family], event, function(...)
            if now >= second + 1000 then second, count = now, 0 end
            count = count + 1
            if count > MAX_PER_SECOND then return end
            local ok, args = pcall(values.encode, pack(...), MAX_ARGUMENT_BYTES)
            outbox.emit("hook", { family = family, event = event, args = ok and args or {} })
        end)
    end

    local function read_hooks(list)
        expect(is_list(list, is_list) and #list <= MAX_HOOKS, "`hooks` holds 100 pairs at most")
        local wanted = {}
        for _, pair in ipairs(list) do
            local family, event = pair[1], pair[2]
            expect(FAMILIES[family] and is_id(event), "a hook is [family, event id]; the families "
                .. "are server, player, guild, group, bg, ticket and all_creature")
            if family == "player" and DECISIVE[event] then
                refuse("forbidden", "player event %d can't be watched without deciding it", event)
            end
            wanted[format("%s %d", family, event)] = { family, event }
        end
        return wanted
    end

    local function keep_only(keys)
        for key, subscription in pairs(subscriptions) do
            if not keys[key] then
                subscription.cancel()
                subscriptions[key] = nil
            end
        end
    end

    function operations.hooks(op)
        local wanted, before = read_hooks(op.hooks), set_of(keys_of(subscriptions))
        for key, pair in pairs(wanted) do
            if not before[key] then
                local ok, cancel = pcall(subscribe, pair[1], pair[2])
                if not ok then
                    keep_only(before)
                    refuse("invalid", "this mod-ale has no %s event %d", pair[1], pair[2])
                end
                subscriptions[key] = { pair = pair, cancel = cancel }
            end
        end
        keep_only(wanted)
    end
end

---------------------------------------------------------------------------------------------------
-- Groups
---------------------------------------------------------------------------------------------------

local groups = {}
do
    local changes = Queue.new()

    -- The group is halfway through the change, so it is looked at in the next tick.
    function groups.note(group, guid, joined)
        local guids, has_human = { guid }, humans[guid] ~= nil
        for _, member in ipairs(group:GetMembers()) do
            local other = member:GetGUIDLow()
            if other ~= guid then guids[#guids + 1] = other end
            has_human = has_human or humans[other] ~= nil
        end
        if has_human then changes:push({ guids = guids, joined = joined }) end
    end

    local function report(change)
        local rows = {}
        for _, guid in ipairs(change.guids) do
            if present[guid] then
                conduct.tend(present[guid])
                rows[#rows + 1] = world.who(present[guid])
            end
        end
        local who = table.remove(rows, 1)
        if who then outbox.emit("group", { who = who, with = rows, joined = change.joined }) end
    end

    function groups.work(count)
        for _ = 1, min(count, changes:size()) do report(changes:pop()) end
    end
end

---------------------------------------------------------------------------------------------------
-- What happens in the world
---------------------------------------------------------------------------------------------------

local function subscribe_to_the_world()
    local MAX_CHAT_BYTES, EARSHOT_YARDS, MAX_NEAR = 512, 40, 50

    -- Some hooks fire before a login and after a logout, when the player is not present.
    local function on_player(event, handler)
        safely(listen, RegisterPlayerEvent, event, function(player, ...)
            local entry = present[player:GetGUIDLow()]
            if entry then handler(entry, player, ...) end
        end)
    end

    local function relay(event, kind, humans_only)
        on_player(event, function(entry, player)
            if not (humans_only and entry.bot) then outbox.tell(kind, entry, player) end
        end)
    end

    local function note_own_group(entry, player, joined)
        local group = not entry.bot and player:GetGroup()
        if group then groups.note(group, entry.guid, joined) end
    end

    listen(RegisterPlayerEvent, 3, function(player)
        local entry = world.admit(player)
        conduct.assign(entry, nil)
        outbox.tell("login", entry, player)
        entry.told_zone = entry.zone
        note_own_group(entry, player, true)
    end)
    on_player(4, function(entry, player)
        safely(note_own_group, entry, player, false)
        conduct.assign(entry, nil)
        world.remove(entry.guid)
        outbox.tell("logout", entry, player)
    end)
    -- This also finds whoever was between maps when the script was first loaded.
    listen(RegisterPlayerEvent, 28, function(player)
        local guid = player:GetGUIDLow()
        local entry = present[guid] or not loading[guid] and world.admit(player)
        if entry then outbox.tell("map", entry, player) end
    end)
    on_player(27, function(entry, player, zone, area)
        if zone ~= entry.told_zone then
            entry.told_zone = zone
            outbox.tell("zone", entry, player, { area = area })
        end
    end)
    on_player(13, function(entry, player, old)
        outbox.tell("level", entry, player, { old = old })
    end)
    relay(30, "first_login")
    relay(33, "combat_enter", true)
    relay(34, "combat_leave", true)
    for event, kind in pairs({ [45] = "achievement", [63] = "quest" }) do
        on_player(event, function(entry, player, subject)
            outbox.tell(kind, entry, player, { id = subject:GetId() })
        end)
    end

    listen(RegisterPlayerEvent, 8, function(killer, player)
        local entry = present[player:GetGUIDLow()]
        if entry and armored[entry.guid] then
            armor.report_death(entry, player)
        elseif entry then
            outbox.tell("killed", entry, player, { by = killer:GetName() })
        end
    end)
    listen(RegisterPlayerEvent, 6, function(_, player)
        local entry = armored[player:GetGUIDLow()]
        if entry then armor.report_death(entry, player) end
    end)
    on_player(35, function(entry, player)
        armor.report_death(entry, player)
        conduct.note_release(entry)
        outbox.tell("repop", entry, player)
    end)
    on_player(36, function(entry, player)
        entry.mourned = false
        outbox.tell("resurrect", entry, player)
    end)

    on_player(18, function(entry, player, words)
        if entry.bot then return end
        local near = {}
        for _, other in ipairs(player:GetPlayersInRange(EARSHOT_YARDS)) do
            local guid = other:GetGUIDLow()
            if #near < MAX_NEAR and not humans[guid] then near[#near + 1] = guid end
        end
        outbox.tell("chat", entry, player,
            { text = text.shorten(words, MAX_CHAT_BYTES), near = near })
    end)
    on_player(19, function(entry, player, words, _, _, receiver)
        local to = present[receiver:GetGUIDLow()]
        if to and not (entry.bot and to.bot) then
            outbox.tell("whisper", entry, player,
                { text = text.shorten(words, MAX_CHAT_BYTES), to = world.who(to, receiver) })
        end
    end)

    for event, joined in pairs({ [1] = true, [3] = false }) do
        listen(RegisterGroupEvent, event, function(group, guid)
            groups.note(group, GetGUIDLow(guid), joined)
        end)
    end
    listen(RegisterGroupEvent, 5, function(group) groups.note(group, 0, false) end)

    listen(RegisterServerEvent, 14, function() outbox.emit("startup", {}) end)
    listen(RegisterServerEvent, 25, function(zone, state, grade)
        outbox.emit("weather", { zone = zone, state = state, grade = grade })
    end)
    listen(RegisterServerEvent, 34, function(id) outbox.emit("game_event_start", { id = id }) end)
    listen(RegisterServerEvent, 35, function(id) outbox.emit("game_event_stop", { id = id }) end)
end

---------------------------------------------------------------------------------------------------
-- Across a reload
---------------------------------------------------------------------------------------------------

-- A reload discards this state but keeps everyone online. A file hands over what the server can't
-- be asked: who is between maps, which logins are under way, each bot's conduct, and which
-- creations were queued. `boots` are the earlier boots whose creations this one knows.
local handover = { boots = {} }
do
    local FRESH_S, MAX_BOOTS = 60, 50

    local function pack_entry(entry)
        local wanted = entry.conduct
        return {
            entry.guid, entry.account, entry.name, entry.bot,
            entry.level, entry.map, entry.zone, entry.guild,
            wanted and {
                wanted.intent, wanted.aggressive, wanted.mount, wanted.companion,
                wanted.recruitable_by, entry.post or false, entry.escorting or false,
            },
        }
    end

    local function unpack_entry(saved)
        local entry = present[saved[1]] or world.add(unpack(saved, 1, 4))
        entry.level, entry.map, entry.zone, entry.guild = unpack(saved, 5, 8)
        local wanted = saved[9]
        if wanted then
            conduct.assign(entry, {
                intent = wanted[1], aggressive = wanted[2], mount = wanted[3],
                companion = wanted[4], recruitable_by = wanted[5],
            })
            entry.summoned, entry.post, entry.escorting = wanted[4], wanted[6], wanted[7]
        end
    end

    function handover.save()
        local state = {
            at = os.time(), uptime_ms = GetCurrTime(), players = {}, loading = {},
            results = runner.lasting_results(),
            boots = { BOOT, unpack(handover.boots, 1, min(#handover.boots, MAX_BOOTS - 1)) },
        }
        for guid, entry in pairs(present) do
            if entry.conduct or not GetPlayerByGUID(guid) then
                state.players[#state.players + 1] = pack_entry(entry)
            end
        end
        for guid, target in pairs(loading) do
            state.loading[#state.loading + 1] = {
                guid = guid, account = target.account, name = target.name,
            }
        end
        local problem = files.write(files.path("handover.json"), json.encode(state))
        if problem then complain("handover", problem) end
    end

    -- A file that an earlier worldserver process left behind names players who are long gone.
    local function is_from_this_run(state)
        local uptime_passed_s = (GetCurrTime() - state.uptime_ms) % 4294967296 / 1000
        return math.abs(os.time() - state.at - uptime_passed_s) < 2
    end

    function handover.restore()
        local path = files.path("handover.json")
        local content = files.read(path)
        if not content then return end
        os.remove(path)
        local state = json.decode(content)
        if not is_from_this_run(state) then return end
        runner.recall(state.results)
        handover.boots = state.boots
        -- Players come and go while no script is loaded, but what was queued stays queued.
        if os.time() - state.at > FRESH_S then return end
        for _, saved in ipairs(state.players) do unpack_entry(saved) end
        for _, target in ipairs(state.loading) do lifecycle.watch_login(target) end
    end

    function handover.find_players()
        for _, player in ipairs(GetPlayersInWorld()) do world.admit(player) end
        if not settings.has_playerbots() then return end
        for _, player in ipairs(GetRandomPlayerbotMgr():GetPlayerBots()) do
            if not present[player:GetGUIDLow()] then world.admit(player) end
        end
    end
end

---------------------------------------------------------------------------------------------------
-- Start
---------------------------------------------------------------------------------------------------

function outbox.hello()
    local hooks, kinds = {}, keys_of(operations)
    for _, subscription in pairs(subscriptions) do hooks[#hooks + 1] = subscription.pair end
    table.sort(kinds)
    return json.encode({
        kind = "hello", at = os.time(), script = SCRIPT_VERSION,
        lua = jit and jit.version or _VERSION, realm_id = GetRealmID(),
        uptime_s = floor(GetCurrTime() / 1000), poll_ms = link.poll_ms, ops = kinds,
        playerbots = settings.has_playerbots(), armor = armor.works, raw = settings.allows_raw(),
        protected = armor.names, always_protected = armor.always, hooks = hooks,
        remembers = handover.boots,
    })
end

local ticked_at
local shutting_down = false

local function on_tick(world_diff_ms)
    read_clock()
    -- Not at load: when the server starts, scripts run before Playerbots is set up.
    if not ticked_at then
        ticked_at = now
        safely(handover.find_players)
        safely(handover.restore)
    end
    local tick_ms = now - ticked_at
    ticked_at = now
    safely(lifecycle.check_logins)
    safely(groups.work, max(2, floor(tick_ms / 25)))
    safely(runner.work, tick_ms)
    safely(armor.work)
    safely(conduct.work, tick_ms)
    if link.is_up() then safely(outbox.continue_snapshot, min(max(tick_ms, 40), 1000)) end
    link.work(world_diff_ms)
end

armor.start()
outbox.resync()
subscribe_to_the_world()
listen(RegisterServerEvent, 13, on_tick)
listen(RegisterServerEvent, 15, function()
    shutting_down = true
    outbox.emit("shutdown", {})
    link.say_goodbye()
end)
listen(RegisterServerEvent, 16, function()
    lifecycle.remove_dumps()
    if not shutting_down then handover.save() end
end)
