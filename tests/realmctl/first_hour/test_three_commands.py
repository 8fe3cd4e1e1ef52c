"""From a server's own files to a first plan, on a MySQL realm with humans and random bots."""

from pathlib import Path

from sqlalchemy import make_url

from tests.support.operators_folder import everything_in
from tests.support.server_files import SAVED_AS, write

KEYS = {"Login": "auth", "Character": "characters", "World": "world", "Playerbots": "playerbots"}


def conf_of(databases):
    urls = {key: make_url(getattr(databases, f"{name}_url")) for key, name in KEYS.items()}
    return "[worldserver]\n" + "".join(
        f'{key}DatabaseInfo = "{u.host};{u.port};{u.username};{u.password or ""};{u.database}"\n'
        for key, u in urls.items()
    )


def test_init_doctor_diff_however_the_files_are_saved(mysql_rig, make_operator):
    rig, operator = mysql_rig, make_operator(mysql_rig.databases)
    run = operator.run_as_saved
    rig.world.add_human("Zaku", online=True)
    rig.world.add_random_bots(12, chosen=8)
    rig.run(2)
    before = everything_in(rig.databases)
    realm, env = Path("realm/realm.yaml"), Path("realmctl.env")
    realm.unlink()
    conf = write(Path("server/etc/worldserver.conf"), conf_of(rig.databases))

    printed = run("init").out
    assert run("doctor", "--wait", "0").status == 2
    asked = printed[printed.index("2. Set") : printed.index("3. Check")].splitlines()[2:]
    write(conf, conf.read_text("utf-8") + "\n".join(asked) + "\n")
    assert run("diff").status == 0

    write(realm, realm.read_text("utf-8").replace("target: 0", "target: 2"))

    def outcome():
        doctor = run("doctor", "--wait", "0", "--format", "json")
        codes = [finding["code"] for finding in doctor.json["findings"]]
        return doctor.status, codes, run("diff", "--format", "json").json["actions"]

    clean, texts = outcome(), {path: path.read_text("utf-8") for path in (realm, env, conf)}
    assert clean[0] == 0 and [action["kind"] for action in clean[2]].count("create") == 4
    for way in ("crlf", "bom", "trailing spaces"):
        for path, text in texts.items():
            write(path, SAVED_AS[way](text))
        assert outcome() == clean, way
    assert everything_in(rig.databases) == before
