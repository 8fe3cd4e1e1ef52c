# yaml-language-server: $schema=../../schemas/realm.schema.json
#
# One player, on the machine that also runs the game: a world that is busy where you are and at
# your level, and nearly asleep while you are away.
version: 1

realm:
  name: Solo
  seed: 11

pools:
  alliance: # your side; swap the two for a Horde character
    persistent:
      target: 80
      roles: {tank: 1, healer: 1, damage: 3} # so that there is always a group to be had
      follow_humans: {share: 0.5, within: 3} # 40 of them keep up with you as you level
      when_empty: {target: 5, after_minutes: 20}
  horde:
    persistent:
      target: 40
      follow_humans: {share: 0.25, within: 3}
      when_empty: {target: 0, after_minutes: 20}

loader:
  interval_ms: auto
  idle_alone: true # bots that you can't meet sleep, and leave the machine to your game
  surplus: drain # bots that you have left behind log out, and stay saved for your next alt

director: # draws bots of your level to the zone that you are in
  enabled: true
  bots_near_player: 10

zones:
  Elwynn Forest: {max_level: 20}
  Stormwind City: {min_bots: 10}
