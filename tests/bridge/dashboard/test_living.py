"""The map, groups and backups, and what the pages say when things go wrong, in Chromium."""

import re
import threading
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from reconciler.engine.report.status import Finding
from reconciler.game.soap import SoapCommandFailed
from simulator import scenes

GROUPS = """
realm: {timezone: UTC}
queues: {dungeon_finder: true}
parties: {instances: true}
guilds: {Night Watch: {leader: Tank}}
teams: {guard: {fill: {damage: 1}, faction: alliance, level: 18, schedule: []}}
identities:
  Tank: {race: human, class: warrior, spec: protection, level: 18, activities: [dungeon]}
  Healer: {race: human, class: priest, spec: holy, level: 18, activities: [dungeon]}
  Damage: {race: human, class: mage, level: 18, activities: [dungeon]}
"""
BROKEN_WORDS = """() => [...document.querySelectorAll(".zones a")].flatMap((link) =>
    [...link.textContent.matchAll(/\\w+/g)].filter(({ 0: word, index }) => {
        const range = new Range();
        range.setStart(link.firstChild, index);
        range.setEnd(link.firstChild, index + word.length);
        return range.getClientRects().length > 1;
    }).map(([word]) => word))"""


@pytest.fixture
def rig(sqlite_databases, make_rig):
    return make_rig(sqlite_databases, module=True, playerbots_bindings=False)


def card(page, name):
    return page.get_by_role("region", name=name, exact=True)


def test_the_map_leads_from_the_world_to_a_character(make_tab, populate, realm_text):
    populate(realm_text + "zones: {Teldrassil: {min_bots: 9}}")
    tab = make_tab("viewer")
    page = tab.open("map")
    expect(page.locator(".legend")).to_contain_text("Alliance 3Horde 1Humans 1")
    expect(card(page, "Short of bots")).to_contain_text(re.compile(r"Teldrassil\d / 9"))
    expect(page.locator(".land.short")).to_have_attribute("data-zone", "141")

    page.get_by_role("slider").press("Home")
    expect(page.locator(".legend")).to_have_text("Alliance 3Horde 1")
    expect(page.locator(".hour")).to_contain_text("Planned for 00:00")
    page.get_by_role("button", name="Back to now").press("Enter")
    page.get_by_role("button", name="Eastern Kingdoms").press("Enter")
    card(page, "Eastern Kingdoms").get_by_role("link", name="Westfall").press("Enter")
    expect(card(page, "Westfall")).to_contain_text("Zaku 12Playing")
    dot = page.locator(".dots .humans").evaluate("each => each.getBoundingClientRect().toJSON()")
    page.mouse.click(dot["x"] + dot["width"] / 2, dot["y"] + dot["height"] / 2)
    expect(card(page, "Now")).to_contain_text("Playing · Westfall")

    tab.site.rig.world.logout("Zaku")
    tab.site.rig.run(6)
    tab.refresh()
    expect(page.locator(".banner")).to_contain_text(re.compile("last saved in .*Offline"))
    now = card(tab.open("character?name=Brannoc"), "Now")
    expect(now).to_contain_text("Loch ModanBecause ofIts own day planOnline becauseThe realm file")

    expect(tab.open("zones?all=yes").locator(".lede")).to_contain_text("The director is off")
    for width in (340, 700, 1120):
        page.set_viewport_size({"width": width, "height": 700})
        assert page.evaluate(BROKEN_WORDS) == [], width


def test_parties_queues_and_guilds_show_and_a_team_is_summoned(make_tab, rig):
    rig.world.add_human("Zaku", level=18, online=True)
    rig.world.add_human("Tessa", level=40, online=True)
    rig.apply(GROUPS)
    rig.until(lambda: rig.status["parties"]["parties"], 300)
    assert scenes.run(rig.world, "sim queue Tessa dungeon damage").ok
    rig.until(lambda: rig.status["queues"])
    tab = make_tab("operator")
    page = tab.open("groups")
    expect(card(page, "Queues")).to_contain_text(re.compile(r"Tessa.*waiting \d+ s"))
    expect(card(page, "Parties")).to_contain_text("Healer 18 Healer")
    expect(card(page, "Guilds")).to_contain_text("Night Watch1 memberLed by Tank")

    page.get_by_label("Summon guard to").fill("Zaku")
    page.keyboard.press("Enter")
    page.get_by_role("dialog").get_by_role("button", name="Summon").click()
    expect(page.get_by_role("status")).to_contain_text("Guard is asked to join Zaku")
    rig.until(lambda: rig.status["teams"][0]["summoned"])
    rig.until(lambda: rig.journal(kinds=["queue"]))
    tab.refresh()
    expect(card(page, "Teams")).to_contain_text("1 summoned")
    expect(card(page, "Latest waits")).to_contain_text(re.compile(r"Tessa entered .* after \d+ s"))


def test_a_backup_is_restored_once_the_file_allows_it(make_tab, populate, rig, realm_text):
    populate()
    rig.declare(realm_text.replace("level: 60", "level: 60\n    state: deleted"))
    rig.until(lambda: rig.status["held"])
    rig.store.approve(rig.status["held"], "test", rig.clock())
    rig.until(lambda: "Brannoc" not in rig.bots)
    tab = make_tab("operator")
    page = tab.open("backups")
    page.get_by_role("button", name="Restore…").click()
    tab.tick_until(page.get_by_text("That was not done"))

    rig.store.suspend("test", rig.clock())
    rig.run(1)
    rig.declare(realm_text)
    rig.run(1)
    page.get_by_role("button", name="Restore…").click()
    tab.tick_until(page.get_by_text("Brannoc comes back at level 60"))
    page.get_by_role("dialog").get_by_role("button", name="Restore").click()
    tab.tick_until(page.get_by_text("The restore of Brannoc has begun"))
    rig.until(lambda: rig.journal(kinds=["restore"])[-1].state == "succeeded")
    tab.tick_until(page.get_by_text("Restored on"))


def test_a_lost_reply_is_unknown_until_the_journal_tells(make_tab, populate, rig):
    def lose_the_reply(route):
        page.route("**/api/journal?after*", lambda later: later.abort())
        route.fetch()
        route.abort()

    populate()
    tab = make_tab("operator")
    tab.page.clock.install()
    page = tab.open("plan")
    notices = page.get_by_role("status")
    page.route("**/api/suspend", lose_the_reply)
    page.get_by_role("button", name="Suspend").click()
    expect(notices).to_contain_text("The outcome is unknown")
    page.unroute("**/api/journal?after*")
    tab.tick_until(notices.get_by_text("The realm is suspended"))

    page.route("**/api/resume", lambda route: route.abort())
    tab.tick_until(page.get_by_role("button", name="Resume"))
    page.get_by_role("button", name="Resume").click()
    expect(notices).to_contain_text("The outcome is unknown")
    page.clock.fast_forward(30_000)
    expect(notices).to_contain_text("That was not doneThe journal has no record of it")


def test_off_target_failing_and_down_are_told_with_what_to_do(make_tab, populate, rig, realm_text):
    tab = make_tab("viewer")
    rig.engine.reject(None, Finding("Invalid", "a.yaml:3:1: unknown key 'pols'"))
    rig.tick()
    page = tab.open("overview")
    notices = page.get_by_role("status")
    expect(notices).to_contain_text("No revision is in force")

    populate()
    fewer = realm_text.replace("persistent: 2", "persistent: 1")
    rig.apply(fewer)
    tab.refresh()
    expect(page.locator(".lede")).to_contain_text("Off target Alliance persistent")
    expect(card(page, "Pools")).to_contain_text("without loader: {surplus: drain}")

    rig.store.suspend("test", rig.clock())
    rig.run(1)
    rig.declare(fewer.replace("temporary: 1", "temporary: 2"))
    rig.until(lambda: rig.plan.actions)
    step = rig.plan.actions[0]
    session = rig.engine._control.session
    for _ in range(3):
        session.backoff.failed(step.step, "it did not load", rig.clock())
    rig.run(8)
    failing = card(tab.open("plan"), "Failing or waiting")
    expect(failing).to_contain_text(f"{step.name}It did not load3 failures; again in")

    rig.world.crash()
    rig.until(lambda: rig.status["unknown"])
    tab.open("overview")
    expect(notices).to_contain_text(re.compile(r"last heard at .*, \d+ s ago.*Start the world"))
    expect(page.locator(".figures")).to_contain_text("Bots online?Unknown")
    expect(card(page, "Pools")).to_contain_text("? / 1")


def test_the_console_goes_by_soap_and_shows_the_servers_error(make_tab, populate, rig, site):
    def execute(command):
        raise SoapCommandFailed(f"Command '{command}' does not exist")

    populate()
    site.stop()
    site.options["soap"] = lambda: SimpleNamespace(execute=execute)
    site.start()
    stop = threading.Event()
    caller = threading.Thread(target=site.service.lane.run_soap, args=[stop], daemon=True)
    caller.start()
    tab = make_tab("operator")
    page = tab.open("console")
    command, latest = page.get_by_role("textbox", name="Command"), page.locator(".transcript li")
    command.fill("servr info")
    command.press("Enter")
    page.get_by_role("dialog").get_by_role("button", name="Run it").click()
    tab.tick_until(latest.first.get_by_text("failed", exact=True))
    expect(latest.first).to_contain_text("does not exist")
    stop.set()
    caller.join()


def test_back_keeps_scroll_and_order_and_a_focused_chart_can_be_left(make_tab, populate):
    populate()
    tab = make_tab("viewer", viewport={"width": 1000, "height": 360})
    page = tab.open("roster")
    page.get_by_label("Order").select_option("level")
    last = page.locator("tbody a").last
    page.evaluate("scrollTo(0, 9999)")
    expect(page.locator("tbody tr").last).to_be_in_viewport()
    scrolled = page.evaluate("scrollY")
    last.dispatch_event("click")
    expect(card(page, "Now")).to_be_visible()
    page.go_back()
    expect(page.get_by_label("Order")).to_have_value("level")
    assert page.evaluate("scrollY") == scrolled > 0

    tab.open("overview").get_by_role("slider", name="Population").click()
    page.go_back()
    expect(page.get_by_role("heading", name="Roster")).to_be_visible()
