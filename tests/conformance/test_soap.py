"""SOAP's replies and faults, as realmctl's client reads them."""

import pytest

from reconciler.game.accounts import verifier
from reconciler.game.soap import Soap, SoapBadLogin, SoapCommandFailed, SoapLowLevel
from tests.support.conformance import fresh_name


@pytest.fixture
def login(realm):
    with realm.soap_login() as login:
        yield login


def failure(soap, command):
    with pytest.raises(SoapCommandFailed) as caught:
        soap.execute(command)
    return caught.value.output


def test_output_comes_back_and_may_be_empty(realm, login):
    soap, bot = Soap(*login), realm.bot()
    assert "Characters in world: " in soap.execute("server info").splitlines()[1]
    assert soap.execute(f"revive {bot.name}") == ""


def test_a_failed_command_is_a_fault_with_the_console_text(login):
    soap, name = Soap(*login), fresh_name()
    assert failure(soap, "nosuchthing <é> & co") == "Command 'nosuchthing <é> & co' does not exist"
    assert failure(soap, f"pdump load nosuchfile {name} {name}").endswith("does not exist.")
    assert failure(soap, "") == "Command can not be empty"


def test_an_account_has_the_verifier_that_realmctl_computes_and_needs_gm_level_3(realm, login):
    soap, name = Soap(*login), realm.new_account_name()
    assert soap.execute(f"account create {name} Secret12") == f"Account created: {name}"
    query = "SELECT salt, verifier FROM account WHERE username = :name"
    ((salt, stored),) = realm.until(lambda: realm.sql(realm.game.auth, query, name=name))
    assert stored == verifier(name, "Secret12", salt)
    with pytest.raises(SoapLowLevel):
        Soap(login[0], name.lower(), "secret12").execute("server info")
    with pytest.raises(SoapBadLogin):
        Soap(login[0], name, "another").execute("server info")
