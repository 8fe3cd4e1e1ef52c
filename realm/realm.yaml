# yaml-language-server: $schema=../schemas/realm.schema.json
#
# A small realm to start from. Change a number, save, and run `realmctl diff` to see what would
# happen. Every YAML file in this folder is merged into one realm.
version: 1

realm:
  name: Lordaeron
  seed: 7 # the same files and seed always give the same characters

# How many generated bots are online. Persistent ones are kept for good; temporary ones are now
# and then replaced by newcomers.
pools:
  alliance:
    persistent: 8
    temporary: 12
  horde:
    persistent: 8
    temporary: # the long form says what kind of bots, by weight
      target: 12
      levels: {1-19: 5, 20-59: 3, 60-80: 2}
      roles: {tank: 1, healer: 1, damage: 3}

loader:
  interval_ms: 100 # brisk, for the demo; leave this out on a real server to get 2000
  initial_delay_s: 0
  surplus: drain # lower a target, and the bots over it log out

# A human who queues gets a party or a battle, and meets parties of bots that come and go on foot.
queues: {dungeon_finder: true, battlegrounds: true}
parties: {share: 0.3, instances: true}
travel: {walk: true}

guards:
  max_irreversible: 0 # retiring a character or taking its levels waits for `realmctl approve`

# Plot armor, for humans and bots alike: a lethal hit leaves them with 1 HP.
protected: [Zaku]
