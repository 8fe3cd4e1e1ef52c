# yaml-language-server: $schema=../schemas/realm.schema.json
#
# Characters that you name yourself. Race and class are all that one needs: try adding your own.
identities:
  Brannoc:
    race: dwarf
    class: warrior
    spec: protection
    gender: male
    level: 60
    recipe: tavern-regular
    background: Ran the forge at Thelsamar until the troggs came.
    professions: [blacksmithing, mining]
    zone: Loch Modan # he stays here; the others follow a plan for their day
    relationships:
      Zaku: {affinity: 0.8, note: owes him his life}

  Ysolwen:
    race: night elf
    class: druid
    spec: restoration
    gender: female
    level: 34
    background: Is mapping every moonwell in Kalimdor, and has lost the map twice.
    personality: {wanderlust: 0.9, aggression: 0.1}

  Gorzha:
    race: orc
    class: hunter
    gender: female
    level: 22
    recipe: tavern-regular
    background: Guards caravans out of the Crossroads. Each ambush grows in the telling.

# A recipe is a part of an identity that several can share.
recipes:
  tavern-regular:
    personality: {sociability: 0.9, tavern_affinity: 0.9, aggression: 0.1}
