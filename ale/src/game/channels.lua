-- Puts a line in humans' chat windows. It raises no chat hook, which is where Playerbots reads its
-- orders, and no bot is sent it.

local channels = { PARTY = 2, RAID = 3, GUILD = 4, WHISPER_ECHO = 9 }

local UNIVERSAL = 0

function channels.show(speaker, kind, words, readers)
    for _, reader in ipairs(readers) do
        speaker:SendChatMessageToPlayer(kind, UNIVERSAL, words, reader)
    end
end

function channels.filter(players, wanted)
    local found = {}
    for _, player in ipairs(players) do
        if wanted(player) then found[#found + 1] = player end
    end
    return found
end

-- In a raid, party chat reaches only the speaker's five.
function channels.party_of(speaker, group)
    return channels.filter(group:GetMembers(), function(member)
        return speaker:IsInSameGroupWith(member)
    end)
end

-- Playerbots makes small talk about any line that a bot is sent, until this tick ends.
function channels.hush()
    if RealmctlHush then RealmctlHush() end
end

return channels
