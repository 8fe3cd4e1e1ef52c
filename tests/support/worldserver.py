"""A bare simulated worldserver, with no script loaded, for tests of the simulator itself."""

from simulator import InProcess, Worldserver
from simulator.databases import TABLES

LUA_VERSIONS = ["lua51", "lua52", "lua53", "lua54", "luajit21"]
DUMP_VALUES = {
    "name": "Template",
    "race": 1,
    "class": 1,
    "level": 1,
    "position_x": -8949.95,
    "position_y": -132.493,
    "at_login": 32,
    "health": 1_000_000,
    "creation_date": "2025-01-01 00:00:00",
}


def dump(**changes):
    values = DUMP_VALUES | changes
    quoted = (f"'{values.get(column.name, 0)}'" for column in TABLES["characters"].c)
    return f"INSERT INTO `characters` VALUES ({', '.join(quoted)});\n"


class Realm(Worldserver):
    """In Lua, `P(name)` is a player and `M()` the bot manager."""

    def __init__(self, databases, clock, folder, script="", **options):
        path = folder / "test.lua"
        path.write_text(f"P, M = GetPlayerByName, GetRandomPlayerbotMgr\n{script}")
        options = {"transport": InProcess(lambda _: None), "config": {}, **options}
        super().__init__(databases, now=clock, scripts=[path], workdir=folder / "cwd", **options)
        self.clock = clock
        self.start()

    def run(self, seconds=0.1, step=0.02):
        for _ in range(round(seconds / step)):
            self.clock.advance(step)
            self.tick()

    def load(self, name, text=None):
        """`pdump load` into the account BOTS."""
        self.add_account("bots")
        (self.workdir / "bot.dump").write_bytes((dump() if text is None else text).encode())
        return self.command(f"pdump load bot.dump bots {name}")

    def bot(self, name="Arthas", **values):
        self.load(name, dump(**values))
        self.login_bot(name)
        self.run()
        return self.player(name)

    def row(self, name):
        return next(iter(self.databases.rows("characters", name=name)), None)

    def watch(self, *events, family="Player"):
        """Start recording these hooks; the returned function gives their ids so far."""
        self.lua("SEEN = SEEN or {}")
        for event in events:
            self.lua(f"Register{family}Event({event}, function(e) SEEN[#SEEN + 1] = e end)")
        return lambda: self.lua("local seen = SEEN SEEN = {} return seen")
