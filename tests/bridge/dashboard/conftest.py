"""A small realm with a human in it, and tabs on its dashboard."""

import pytest

from tests.support.browser import Site, Tab, chromium

REALM = """
realm: {name: Lordaeron, timezone: UTC}
pools: {alliance: {persistent: 2}, horde: {temporary: 1}}
protected: [Zaku]
identities:
  Brannoc:
    race: dwarf
    class: warrior
    level: 60
    zone: Loch Modan
    background: Ran the forge at Thelsamar.
    relationships: {Zaku: {affinity: 0.8, note: owes him his life}}
"""


@pytest.fixture
def realm_text():
    return REALM


@pytest.fixture
def populate(rig):
    def apply(text=REALM):
        rig.world.add_human("Zaku", level=12, online=True)
        rig.world.zone("Zaku", 40)
        rig.apply(text)

    return apply


# Not for the whole session: Playwright holds an event loop on this thread while it lives.
@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def site(browser, rig):
    served = Site(rig)
    rig.engine.participants.append(served.service.residents)
    yield served
    served.stop()
    served.service.residents.close()


@pytest.fixture
def make_tab(browser, site):
    """Every test that uses one also shows that no script failed and no other host was asked."""
    tabs = []

    def make(role=None, **options):
        tabs.append(Tab(browser, site, **options))
        return tabs[-1].sign_in(role) if role else tabs[-1]

    yield make
    for tab in tabs:
        tab.context.close()
    assert [fault for tab in tabs for fault in tab.faults] == []
