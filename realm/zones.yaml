# yaml-language-server: $schema=../schemas/realm.schema.json
#
# Where bots spend their days. Every outdoor zone and capital is built in (`realmctl zones` lists
# them), so write only what you want changed.
zones:
  Westfall: {weight: 3} # three times as popular
  Elwynn Forest: {max_level: 20} # left to the young
  Duskwood: {faction: alliance, min_level: 18}
  Stranglethorn Vale: {enabled: false} # some peace for the humans
