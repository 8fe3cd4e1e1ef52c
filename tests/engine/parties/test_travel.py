"""With `travel.walk`, a human sees no bot appear or vanish."""

import pytest

from reconciler.model.catalog import ZONES

SIGHT, WESTFALL, STORMWIND = 100, 40, 1519
WALK = "travel: {walk: true}\n"


def resident(zone, state="online"):
    written = f"race: human, class: mage, level: 20, activities: [tavern], state: {state}"
    return f"identities: {{Ulla: {{{written}, zone: {zone}}}}}\n"


class Watcher:
    """A human who stands still, and counts the bots that come or go faster than a rider can."""

    def __init__(self, rig, place):
        self.rig, self.pops = rig, 0
        rig.world.add_human("Zaku", online=True)
        rig.world.move("Zaku", place)
        self.yards = self._yards()

    def _yards(self):
        bot = self.rig.world.players.get("Ulla")
        seen = bot and bot.in_world
        return bot.distance_to(self.rig.world.player("Zaku").position) if seen else float("inf")

    def until(self, holds, within_s=200):
        deadline = self.rig.clock() + within_s
        while not holds(self.yards):
            assert self.rig.clock() < deadline, self.yards
            self.rig.tick(0.5)
            nearer, further = sorted((self.yards, now := self._yards()))
            self.pops += nearer < SIGHT and further - nearer > 20
            self.yards = now


@pytest.mark.parametrize(("travel", "pops"), [(WALK, 0), ("", 2)], ids=["walk", "teleport"])
@pytest.mark.parametrize("zone", [WESTFALL, STORMWIND])
def test_a_bot_goes_and_comes_back(rig, zone, travel, pops):
    rig.apply(travel + resident(zone))
    watcher = Watcher(rig, rig.world.player("Ulla").position)
    rig.declare(travel + resident("Darnassus"))
    watcher.until(lambda yards: yards == float("inf"))
    _, x, y, z, _ = rig.world.player("Zaku").position
    edit = (
        f"zones: {{9000: {{name: Here, parent: {zone}, points: [{{x: {x}, y: {y}, z: {z}}}]}}}}\n"
    )
    rig.declare(travel + edit + resident(9000))
    watcher.until(lambda yards: yards < 30)
    assert watcher.pops == pops


def test_a_bot_walks_out_of_sight_to_log_out(rig):
    rig.apply(WALK + resident(WESTFALL))
    watcher = Watcher(rig, rig.world.player("Ulla").position)
    rig.declare(WALK + resident(WESTFALL, "offline"))
    watcher.until(lambda _: not rig.online)
    assert watcher.pops == 0


def test_a_route_that_fails_picks_another_destination(rig):
    rig.apply(WALK + resident(WESTFALL))
    for number, point in enumerate(ZONES[STORMWIND].points):
        name = f"Zak{'aeiouyb'[number]}"
        rig.world.add_human(name, online=True)
        rig.world.move(name, (point.map, point.x, point.y, point.z))
    rig.declare(WALK + resident(STORMWIND))
    rig.run(60, 0.5)
    (failed, *_) = (entry for entry in rig.journal(kinds=["move"]) if entry.state == "failed")
    assert failed.detail == "humans can see every way there"
    assert rig.engine.view.actual.in_flight.duties[rig.world.guid("Ulla")].avoid == {STORMWIND}
    assert rig.world.player("Ulla").zone == WESTFALL
