# yaml-language-server: $schema=../../schemas/realm.schema.json
#
# Three eras, a year each. `realmctl diff --at 2028-01-15` shows a launch day in advance.
# The server's own Expansion and MaxPlayerLevel hold the humans back: raise them on the same days.
version: 1

realm:
  name: Progression
  seed: 23
  timezone: Europe/Berlin
  era: classic
  phases:
    - {from: 2028-01-15, era: tbc}
    - {from: 2029-01-15, era: wotlk}

# What an era lacks leaves its weight to the rest. At each launch the new levels and races get
# their share, and as many older bots log out. They stay saved.
pools:
  alliance:
    persistent:
      target: 100
      levels: &levels {1-59: 6, 60: 4, 61-70: 8, 71-80: 14}
      races: [human, dwarf, night elf, gnome, draenei]
      roles: &roles {tank: 1, healer: 2, damage: 7}
      schedule: &schedule # the first window that is open wins
        - {dates: [2028-01-15..2028-01-22, 2029-01-15..2029-01-22], target: 160} # launch weeks
        - {event: Darkmoon Faire, from: "18:00", to: "23:00", target: 130}
        - {from: "02:00", to: "08:00", target: 40}
  horde:
    persistent:
      target: 100
      levels: *levels
      races: [orc, undead, tauren, troll, blood elf]
      roles: *roles
      schedule: *schedule

loader:
  interval_ms: auto
  surplus: drain

zones:
  Ironforge: &capital
    min_bots: 10
    schedule: [{from: "18:00", to: "23:00", min_bots: 25}]
  Orgrimmar: *capital
  Shattrath City: {min_bots: 20} # once there is one
  Dalaran: {min_bots: 20}
