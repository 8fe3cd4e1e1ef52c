"""Of a compose file's several worldservers, `init` takes the one that is meant, or asks."""

from pathlib import Path

import pytest
from sqlalchemy import make_url

from realmctl.settings import Settings
from tests.support.server_files import CONF, write

SERVICE = """\
  {name}:
    image: acore/ac-wotlk-worldserver
    profiles: [{folder}]
    environment:
      AC_CHARACTER_DATABASE_INFO: db;3306;root;pw;{name}_characters
    volumes:
      - .:/azerothcore
      - ./{folder}/etc:/azerothcore/env/dist/etc
"""
INIT = ("init", "--compose", "compose.yml")
LIVE_AND_TEST = {"ac-worldserver": "live", "ac-test": "test"}
THREE = {"pve": "pve", "pvp": "pvp", "ptr": "ptr"}


def project(services):
    for folder in (*services.values(), "other"):
        write(Path(folder, "etc/worldserver.conf"), CONF)
    blocks = (SERVICE.format(name=name, folder=folder) for name, folder in services.items())
    write(Path("compose.yml"), "services:\n" + "".join(blocks))


@pytest.mark.parametrize(
    "services,arguments,want",
    [
        (LIVE_AND_TEST, ("--conf", "test/etc/worldserver.conf"), "ac-test"),
        (LIVE_AND_TEST, (), "ac-worldserver"),
        (LIVE_AND_TEST, ("--service", "ac-test"), "ac-test"),
        (THREE, ("--service", "pvp"), "pvp"),
    ],
)
def test_the_service_is_chosen_named_and_remembered(realmctl, services, arguments, want):
    project(services)
    ran = realmctl(*INIT, *arguments)
    assert f"`docker compose up -d {want}`" in ran.out
    assert ("--service chooses another" in ran.err) is ("--service" not in arguments)
    settings = Settings.load(None, {})
    assert make_url(settings.characters_db).database == f"{want}_characters"
    assert settings.server.container.name == want
    assert settings.worldserver_conf == Path(services[want], "etc/worldserver.conf").resolve()


@pytest.mark.parametrize(
    "services,arguments,doubt",
    [
        (THREE, (), "has 3 worldserver services"),
        (THREE, ("--service", "pvpp"), "has no service pvpp"),
        (LIVE_AND_TEST, ("--conf", "other/etc/worldserver.conf"), "mount"),
        ({"ac-worldserver": "live"}, ("--conf", "other/etc/worldserver.conf"), "mount"),
        ({"ac-worldserver": "a", "twin": "a"}, ("--conf", "a/etc/worldserver.conf"), "all mount"),
    ],
)
def test_a_doubt_is_a_question_with_the_names(realmctl, services, arguments, doubt):
    project(services)
    ran = realmctl(*INIT, *arguments)
    assert ran.code == 2 and not Path("realmctl.env").exists()
    assert doubt in ran.err and ", ".join(services) in ran.err and "--service" in ran.err
