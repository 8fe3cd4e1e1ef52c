-- Which script this is. `realmctl bridge install` reads SCRIPT_VERSION out of the text.

local format = string.format

local SCRIPT_VERSION = 3
local PROTOCOL = 1

local BOOT = format("%x-%x-%s", os.time(), GetCurrTime() % 0x7FFFFFFF,
    tostring({}):match("%x+$"):sub(-8))

return { SCRIPT_VERSION = SCRIPT_VERSION, PROTOCOL = PROTOCOL, BOOT = BOOT }
