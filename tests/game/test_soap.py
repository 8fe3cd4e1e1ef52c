"""The SOAP client against the simulated worldserver's port."""

from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from threading import Event

import pytest

from realmctl.settings import Settings
from reconciler.game.soap import Soap, SoapBadLogin, SoapCommandFailed, SoapLowLevel
from simulator import service
from tests.support.server_files import write


@pytest.fixture(scope="module")
def settings(tmp_path_factory):
    folder = tmp_path_factory.mktemp("soap")
    stop, ready = Event(), Future()
    with ThreadPoolExecutor() as pool:
        script = write(folder / "nothing.lua", "")
        run = pool.submit(service.run, folder, script=script, stop=stop, on_ready=ready.set_result)
        try:
            wait([ready, run], timeout=60, return_when=FIRST_COMPLETED)
            yield Settings.load(ready.result(0), {})
        finally:
            stop.set()
            run.result()


@pytest.fixture
def soap(settings):
    return Soap(settings.soap_url, settings.soap_user, settings.soap_password, 10)


def test_a_command_gives_its_output(soap):
    output = soap.execute("server info")
    assert "\nConnected players: 0" in output and "\r" not in output


@pytest.mark.parametrize("command", ["frobnicate", "frobnicate <Zoë> & 世界"])
def test_a_failure_gives_the_consoles_text(soap, command):
    with pytest.raises(SoapCommandFailed) as caught:
        soap.execute(command)
    assert caught.value.output == f"Command '{command}' does not exist"


def test_a_wrong_password_is_named_but_not_shown(settings):
    with pytest.raises(SoapBadLogin) as caught:
        Soap(settings.soap_url, settings.soap_user, "hunter", 10).execute("server info")
    assert "hunter" not in str(caught.value)


def test_an_ordinary_account_is_told_how_to_get_its_level(settings, soap):
    soap.execute("account create plain secret")
    # The server queues the insert, and a further command takes a further tick.
    for _ in range(50):
        soap.execute("server info")
        with pytest.raises((SoapBadLogin, SoapLowLevel)) as caught:
            Soap(settings.soap_url, "plain", "secret", 10).execute("server info")
        if caught.type is SoapLowLevel:
            break
    assert "account set gmlevel plain 3 -1" in caught.value.hint
