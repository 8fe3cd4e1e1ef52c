"""What a conformance test acts on: a worldserver, simulated or real, behind one interface."""

import random
import secrets
import string
import uuid

from sqlalchemy import text

from reconciler.game.accounts import account_name, ensure_account
from reconciler.game.dump import DumpFormat, creation_date
from reconciler.model.blueprint import Blueprint
from reconciler.model.catalog import STARTS, ZONES
from reconciler.plan.generate.builds import build_for
from reconciler.plan.generate.profiles import make_profile
from tests.support.characters import recipe
from tests.support.peer import GUID, Peer, Stage

HUMAN, ORC = 1, 2
WARRIOR, HUNTER, DEATH_KNIGHT, MAGE = 1, 3, 6, 8
ELWYNN, WESTFALL, TELDRASSIL, NAGRAND = 12, 40, 141, 3518
PERSONS_MARK = "conformance: a person"
FIRST_OUTFIT = ["level", "spec", "gear", "basics"]

_PREPARE = """
if Conformance then return end
local own, errors = { PrintError = PrintError, IsBot = Player.IsBot }, {}
Conformance = { errors = errors }
function PrintError(line) errors[#errors + 1] = line; return own.PrintError(line) end
function Conformance.finish()
    PrintError, Player.IsBot = own.PrintError, own.IsBot
    Conformance = nil
    return errors
end
"""
_LOG_OUT = """
local manager = GetRandomPlayerbotMgr()
for _, guid in ipairs(...) do manager:LogoutPlayerBot(GetPlayerGUID(guid)) end
"""


def fresh_name():
    """Vowels and consonants take turns, and the letters spell nothing that a server forbids."""
    return "Cf" + "".join(random.choice(letters) for letters in ["eo", "bdjmvz"] * 4 + ["e"])


def landing(zone):
    point = next(point for point in ZONES[zone].points if point.faction in ("alliance", "both"))
    return [point.map, point.x, point.y, point.z]


class UniquePeer(Peer):
    """A real script outlives the test, and would answer a used id from its memory."""

    def __init__(self):
        super().__init__()
        self.kinds_sent = set()

    def queue(self, kind, **fields):
        self.kinds_sent.add(kind)
        return super().queue(kind, **{"id": uuid.uuid4().hex, **fields})


class Character:
    """In the Lua that its methods take, `p` is the player and `ai` its Playerbots AI."""

    def __init__(self, realm, row):
        self.realm, self.guid, self.name, self.saved = realm, row.guid, row.name, row
        self.target = {"guid": row.guid, "account": row.account, "name": row.name}
        self.typed = {"$player": row.name}

    def run(self, source, *args):
        head = "local p, a, b = ...; local ai = p:GetBotAI(); "
        return self.realm.lua(head + source, self.typed, *args)

    def get(self, expression, *args):
        return self.run(f"return {expression}", *args)

    def ok(self, kind, **fields):
        return self.realm.ok(kind, target=self.target, **fields)

    def refusal(self, kind, **fields):
        return self.realm.refusal(kind, target=self.target, **fields)

    def row(self):
        return self.realm.game.by_guid([self.guid]).get(self.guid)

    def events(self, kind):
        return [event for event in self.realm.peer.of(kind) if event["who"][GUID] == self.guid]

    def event(self, kind):
        return self.realm.until(lambda: self.events(kind))[-1]

    def hooks(self):
        """The subscribed player hooks that have fired for it, as (event, further arguments)."""
        return [
            (event["event"], event["args"][1:])
            for event in self.realm.peer.of("hook")
            if event["args"][0].get("guid") == self.guid
        ]

    def build(self, spec=0, **written):
        """What realmctl would send for this character."""
        row = self.saved
        blueprint = Blueprint(row.name, row.race, row.class_id, 0, row.level, spec, seed=7)
        profile = make_profile(blueprint, recipe(**written), ZONES)
        return build_for(profile, level=row.level, fixed_level=True)

    def outfit(self, spec=0, **written):
        build = self.build(spec, **written)
        self.ok("outfit", build=build, apply=FIRST_OUTFIT)
        return build

    def direct(self, intent, point=None, **conduct):
        """Waits, as realmctl does, while a bot that has a mind of its own is occupied."""
        fields = {"target": self.target, "conduct": {"intent": intent, **conduct}, "point": point}
        return self.realm.when_free("direct", **fields)

    def repair(self, build):
        fields = {"target": self.target, "build": build, "apply": ["repair"]}
        return self.realm.when_free("outfit", **fields)["repaired"]

    def strategies(self, state=1):
        return set(self.get("ai:GetStrategies(a)", state))


class Realm(Stage):
    """A subclass has `peer`, `game`, `now`, `tick`, `restart`, `soap_login` and `play`."""

    def begin(self):
        self.accounts, self._undo, self._bots_account = [], [], None
        self.mark = f"conformance:{secrets.token_hex(8)}"
        self.peer.standing = {"idle_alone": False}
        self.synchronise()
        self.hello = self.peer.of("hello")[-1]
        assert self.hello["raw"], "the suite needs AzerothAI.AllowRaw = 1 in worldserver.conf"
        assert self.hello["playerbots"], "the suite needs the bot calls: add mod-realmctl"
        self.lua(_PREPARE)

    def end(self):
        """Removes what the test made, and fails if the script logged an error of its own."""
        self.peer.down, self.peer.interfere = False, lambda route: None
        errors = self.lua("return Conformance and Conformance.finish() or {}")
        # Deleting an account with a bot online or loading takes the server down.
        self.run(0.5)
        ids = [self.account_id(name) for name in self.accounts]
        self.lua(_LOG_OUT, [row.guid for row in self.game.on_accounts(ids)])
        for undo in self._undo:
            undo()
        self.ok("hooks", hooks=self.hello["hooks"])
        self.ok("protect", names=self.hello["protected"])
        for name in self.accounts:
            self.ok("command", command=f"account delete {name}")
        self.until(lambda: not any(account_name(self.game.auth, each) for each in ids))
        self.until(lambda: not self.game.on_accounts(ids))
        assert [line for line in errors if "error in" in line] == []

    def afterwards(self, undo):
        self._undo.append(undo)

    def until(self, condition, within=20, step=0.05):
        deadline = self.now() + within
        while not (outcome := condition()):
            assert self.now() < deadline, f"it did not happen within {within} s"
            self.tick(step)
        return outcome

    def when_free(self, kind, **fields):
        def attempt():
            result = self.do(kind, **fields)
            return result.get("code") != "busy" and result

        result = self.until(attempt)
        assert result["ok"], result
        return result["value"]

    def lua(self, source, *args):
        """One value as itself, several as a list."""
        values = self.ok("raw", source=source, args=args)
        return values[0] if len(values) == 1 else values

    def reload(self):
        assert not [line for line in self.lua("return Conformance.errors") if "error in" in line]
        super().reload()
        self.lua(_PREPARE)

    def sql(self, database, query, **values):
        with database.reading() as db:
            return db.execute(text(query), values).all()

    def account_id(self, name):
        rows = self.sql(self.game.auth, "SELECT id FROM account WHERE username = :n", n=name)
        return rows[0].id if rows else None

    def new_account_name(self):
        """A name that is free now. Whatever account gets it is removed afterwards."""
        name = "CF" + "".join(random.choices(string.ascii_uppercase, k=12))
        assert self.account_id(name) is None
        self.accounts.append(name)
        return name

    def account(self):
        """The one that holds this test's bots."""
        name = self._bots_account = self._bots_account or self.new_account_name()
        return name, ensure_account(self.game.auth, name, self.mark)

    def creation(self, name=None, race=HUMAN, class_id=WARRIOR, level=1, account=None):
        """The fields of a `create`, from realmctl's own code, and the date that marks its row."""
        name, (account, account_id) = name or fresh_name(), account or self.account()
        taken = {row.created for row in self.game.on_accounts([account_id])}
        date, start = creation_date(self.game.characters, self.now(), taken), STARTS[race, class_id]
        values = {"account": account_id, "name": name, "race": race, "class": class_id}
        values |= {"level": level, "map": start.map, "zone": start.zone}
        values |= {"position_x": start.x, "position_y": start.y, "position_z": start.z}
        dump = DumpFormat(self.game.characters).line(values, date)
        return {"account": account, "name": name, "dump": dump}, date.unix

    def characters(self, account=None):
        return self.game.on_accounts([(account or self.account())[1]])

    def saved(self, *name, account=None, **kind):
        fields, created = self.creation(*name, account=account, **kind)
        self.ok("create", **fields)
        (row,) = self.until(lambda: [r for r in self.characters(account) if r.created == created])
        return Character(self, row)

    def bot(self, *name, **kind):
        character = self.saved(*name, **kind)
        character.ok("login")
        return character

    def add_behind_the_script(self, character):
        self.lua("GetRandomPlayerbotMgr():AddPlayerBot(GetPlayerGUID(...), 0)", character.guid)
        return character.event("login")

    def human(self, gm_level=0, **kind):
        """A person at a new character, on an account of their own."""
        name = self.new_account_name()
        account = name, ensure_account(self.game.auth, name, PERSONS_MARK)
        if gm_level:
            with self.game.auth.writing() as db:
                grant = "INSERT INTO account_access (id, gmlevel, RealmID) VALUES (:id, :level, -1)"
                db.execute(text(grant), {"id": account[1], "level": gm_level})
        human = self.play(self.saved(account=account, **kind))
        human.event("login")
        return human

    def watch(self, *events):
        self.ok("hooks", hooks=[["player", event] for event in events])
