# A guild's raid night: 25 bots that come every Wednesday, in a guild that is there all week.
#
#   realmctl team summon raiders --to YOURNAME
#   realmctl team dismiss raiders
version: 1

realm:
  name: Raid night
  era: classic

pools:
  alliance:
    persistent: 30

guilds:
  Night Watch: {leader: Brannoc, pool_members: 10}

teams:
  raiders:
    members: [Brannoc, Isolde]
    fill: {tank: 2, healer: 5, damage: 16}
    faction: alliance
    level: 60
    guild: Night Watch
    gear: {quality: epic, item_level: 66, enchants: true}
    schedule: [{days: [wed], from: "19:00", to: "23:30"}]

identities:
  Brannoc:
    race: dwarf
    class: warrior
    role: tank
    # Besides raid night.
    schedule: [{days: [sat, sun], from: "10:00", to: "22:00"}]
  Isolde:
    race: human
    class: priest
    role: healer
    guild_rank: 1
