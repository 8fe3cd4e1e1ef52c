"""The shipped grants are enough for each user's work on a real MySQL, and allow no more."""

import uuid
from contextlib import closing

import pytest
from sqlalchemy import NullPool, create_engine, make_url
from sqlalchemy.exc import OperationalError

from reconciler.database import Database
from reconciler.game.rows import Game
from reconciler.game.spawns import read_camps
from reconciler.shipped import shipped
from reconciler.store.store import Store
from tests.support.operators_folder import everything_in, free_port, troubles
from tests.support.spawns import camp, fill

PASSWORD = "s3cret-of-mysql"
BRANNOC = (
    "guards: {max_deletes: 1}\nidentities: {Brannoc: {race: dwarf, class: warrior, state: %s}}"
)


class Users:
    def __init__(self, operator, server_url):
        self.operator, self.names = operator, []
        self._root = create_engine(server_url, poolclass=NullPool)

    def as_root(self, script):
        with self._root.begin() as db:
            for line in script.splitlines():
                if line and not line.startswith("--"):
                    db.exec_driver_sql(line.replace("%", "%%"))

    def become(self, role):
        name = f"{role}_{uuid.uuid4().hex[:8]}"
        self.names.append(name)
        self.as_root(f"CREATE USER {name} IDENTIFIED BY '{PASSWORD}'")
        self.as_root(self.operator.run("db", "grants", role, "--user", name).out)
        for key in [key for key in self.operator.env if key.endswith("_DB")]:
            url = make_url(self.operator.env[key]).set(username=name, password=PASSWORD)
            self.operator.env[key] = url.render_as_string(hide_password=False)
        return name


@pytest.fixture
def users(mysql_databases, mysql_url, make_operator):
    users = Users(make_operator(mysql_databases), mysql_url)
    yield users
    users.as_root("\n".join(f"DROP USER {name}" for name in users.names))


def assert_denied(url, *statements):
    with create_engine(url, poolclass=NullPool).connect() as db:
        for statement in statements:
            with pytest.raises(OperationalError, match="command denied"):
                db.exec_driver_sql(statement)


@pytest.mark.parametrize("role", ["service", "reader"])
def test_the_shipped_files_are_current(operator, role):
    operator.env = {}
    expected = operator.run("db", "grants", role).out
    how = f"in an empty folder, run: realmctl db grants {role} > sql/grants/{role}.sql"
    assert (shipped("sql") / "grants" / f"{role}.sql").read_text("utf-8") == expected, how


def test_the_reader_sees_the_realm_before_and_after_the_store_exists(users, mysql_rig):
    operator, rig = users.operator, mysql_rig
    reader = users.become("reader")
    operator.declare(BRANNOC % "online")
    assert operator.run("diff").status == 1 and operator.run("status").status == 0
    assert troubles(operator.doctor()) == {"grants.read_only": "warning"}
    assert "denied" in operator.run("db", "migrate").err and not rig.store.exists()

    rig.apply(BRANNOC % "online")
    rig.stop_engine()
    assert operator.run("diff").status == 0
    assert operator.run("status", "--format", "json").json["converged"]
    findings = operator.doctor()
    assert troubles(findings) == {"grants.read_only": "warning"} and "store.current" in findings
    assert_denied(operator.env["REALMCTL_CHARACTERS_DB"], "DELETE FROM realmctl_bots")
    assert_denied(operator.env["REALMCTL_AUTH_DB"], "SELECT verifier FROM account")

    with closing(Database(rig.databases.world_url, "world")) as world:
        fill(world, camp())
    with closing(Database(operator.env["REALMCTL_WORLD_DB"], "world")) as world:
        assert read_camps(world)
    assert_denied(operator.env["REALMCTL_WORLD_DB"], "DELETE FROM creature")

    # A store that can't be seen must not pass for one that isn't there.
    users.as_root(f"REVOKE SELECT ON {rig.store.database.name}.realmctl_schema FROM {reader}")
    assert operator.run("diff").status == 2
    users.as_root(operator.doctor()["grants.missing"]["fix"].partition("\n")[2])
    assert operator.run("diff").status == 0


def test_the_service_does_all_its_work_and_cannot_write_to_characters(users, mysql_rig):
    operator, rig = users.operator, mysql_rig
    assert troubles(operator.doctor()) == {"grants.too_wide": "warning"}
    users.become("service")
    before = everything_in(rig.databases)
    assert troubles(operator.doctor()) == {} and everything_in(rig.databases) == before
    assert "now has" in operator.run("db", "migrate").out
    assert "already has" in operator.run("db", "migrate").out
    assert troubles(operator.doctor()) == {}
    rig.world.add_character("Mule", rig.world.add_account("STORAGE"))
    assert operator.run("adopt", "Mule", "--pool", "persistent", "--yes").status == 0

    auth, characters = (operator.env[f"REALMCTL_{name}_DB"] for name in ("AUTH", "CHARACTERS"))
    rig.game.close()
    rig.game = Game(Database(auth, "auth"), Database(characters, "characters"))
    rig.store = Store(rig.game.characters)
    pools = "pools: {alliance: {persistent: 2}}\n"
    rig.apply(pools + BRANNOC % "online")
    assert len(rig.online) == 3 and {"Mule", "Brannoc"} < rig.online
    rig.apply(pools + BRANNOC % "deleted")
    assert len(rig.rows) == 2 and "Brannoc" not in rig.bots
    rig.stop_engine()
    assert operator.run("release", "Mule", "--yes").status == 0

    assert_denied(
        characters,
        "UPDATE characters SET level = 1",
        "DELETE FROM characters",
        "INSERT INTO characters (guid) VALUES (9)",
        "DELETE FROM character_skills",
        "DELETE FROM character_inventory",
        "CREATE TABLE simulation (id INT)",
        "DROP TABLE realmctl_journal",
    )
    assert_denied(
        auth,
        "SELECT verifier FROM account",
        "SELECT session_key FROM account",
        "UPDATE account SET locked = 1",
        "INSERT INTO account_access (id, gmlevel) VALUES (1, 3)",
    )


def test_each_database_fault_is_named_and_no_password_shown(users):
    operator = users.operator
    user, env = users.become("service"), dict(operator.env)
    auth = make_url(env["REALMCTL_AUTH_DB"])
    faults = {
        "check the user and password": auth.set(password="s3cret-but-wrong"),
        "start MySQL": auth.set(port=free_port()),
    }
    for fix, url in faults.items():
        operator.env["REALMCTL_AUTH_DB"] = url.render_as_string(hide_password=False)
        findings = operator.doctor()
        assert fix in findings["database.auth_unusable"]["fix"] and "s3cret" not in str(findings)
    operator.env = env

    store = make_url(env["REALMCTL_CHARACTERS_DB"]).database
    for right in (
        f"INSERT (verifier) ON {auth.database}.account",
        f"SELECT (last_login) ON {auth.database}.account",
        f"CREATE ON {store}.realmctl_bots",
        f"UPDATE ON {store}.realmctl_bots",
    ):
        users.as_root(f"REVOKE {right} FROM {user}")
        users.as_root(operator.doctor()["grants.missing"]["fix"].partition("\n")[2])
    assert troubles(operator.doctor()) == {}
