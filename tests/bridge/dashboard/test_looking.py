"""What the pages show, in Chromium."""

import re

from playwright.sync_api import expect

from bridge.access import SESSION_S
from reconciler.engine.report.status import Finding
from reconciler.model.journal import Entry, State
from reconciler.model.memory import Memory
from reconciler.store.changes import Changes
from reconciler.store.memories import remember

PAGES = [
    *("overview", "plan", "zones", "roster", "character?name=Brannoc", "journal", "console"),
    *("map", "map?zone=40", "groups", "shape", "calendar", "backups"),
]
HOSTILE = "<img src=x onerror=alert(1)><b id=injected>bold</b>"
# Whichever font this machine has, each letter becomes about twice as wide.
WIDEN = """() => {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync("* { letter-spacing: 0.6em !important }");
    document.adoptedStyleSheets = [sheet];
}"""
# The page's own width doesn't show what a fixed bar or a clipping row loses.
PAST_THE_EDGE = """() => [...document.querySelectorAll("body *:not(.sheet svg *)")]
    .filter((each) => each.checkVisibility() && each.getBoundingClientRect().right > 320.5)
    .map((each) => `${each.parentElement.className} > ${each.localName}.${each.className}`)"""


def card(page, name):
    return page.get_by_role("region", name=name)


def test_each_page_shows_the_realm(make_tab, populate, rig):
    populate()
    tab = make_tab("viewer")

    page = tab.open("overview")
    expect(page.locator(".top")).to_contain_text("LordaeronSIMULATION")
    expect(page).to_have_title("SIMULATION · Overview · Lordaeron · realmctl")
    expect(page.locator(".lede")).to_have_text("Ready The realm is as declared")
    expect(card(page, "Pools")).to_contain_text("Alliance persistent2 saved2 / 2")
    expect(card(page, "Revision")).to_contain_text("Appliedtest")
    expect(card(page, "Conditions").get_by_role("listitem")).to_have_count(6)
    expect(page.locator(".chart").first).to_contain_text("Alliance 2Horde 1Other bots 1Humans 1")
    assert page.locator(".plot .alliance .area").bounding_box()["height"] > 0

    expect(card(tab.open("shape"), "Roles").first).to_contain_text("no weights given")
    expect(card(tab.open("calendar"), "The week")).to_contain_text("Sun 10 Jan 00:00–24:00 3")
    expect(tab.open("plan").locator(".empty")).to_contain_text("No changes")

    westfall = tab.open("zones").get_by_role("row", name="Westfall")
    expect(westfall.get_by_role("cell").last).to_have_text("1")
    westfall.get_by_role("link").click()
    expect(page.get_by_role("row", name="Zaku")).to_contain_text("Human player")

    page.get_by_role("button", name="In Westfall").click()
    page.get_by_label("Search").fill("loch dwarf bran")
    expect(page.locator(".pager")).to_have_text("1 found")
    page.get_by_role("link", name="Brannoc").click()
    expect(page.locator(".banner")).to_contain_text(re.compile("Level 60 Dwarf .* Loch Modan"))
    expect(card(page, "Profile")).to_contain_text("Ran the forge at Thelsamar.")
    expect(card(page, "Relationships")).to_contain_text("Zaku+0.80owes him his life")
    expect(card(page, "The day's plan").locator("[aria-current]")).to_contain_text("Loch Modan")
    expect(card(page, "History").get_by_role("row", name="create")).to_contain_text("succeeded")

    page.go_back()
    expect(page.get_by_label("Search")).to_have_value("loch dwarf bran")
    page.get_by_role("link", name="Roster").click()
    expect(page.get_by_label("Search")).to_have_value("")

    entry = Entry(rig.clock(), "reconciler", "move", State.SUCCEEDED, "why", author="Ada")
    rig.store.save(Changes(entries=[entry]))
    expect(tab.open("journal").locator("tbody tr").first).to_contain_text("reconciler Ada")
    page.get_by_label("Step").fill("Create")
    expect(page.locator("tbody tr")).to_have_count(len(rig.bots))

    expect(tab.open("character?name=Brannok").locator(".empty")).to_contain_text("mean Brannoc?")

    rig.engine.view = rig.engine.view._replace(status=rig.status | {"mode": "live"})
    tab.refresh()
    expect(page.locator(".badge")).to_have_text("LIVE")


def test_chat_and_names_stay_text_and_fit_a_phone(make_tab, populate, rig, realm_text):
    for plain in ("Lordaeron", "Ran the forge at Thelsamar.", "owes him his life"):
        realm_text = realm_text.replace(plain, f'"{HOSTILE}"')
    populate(realm_text)
    rig.world.whisper("Zaku", "Brannoc", HOSTILE + "W" * 150)
    # No such name can log in, but a mod can make the script report anything.
    event = {"kind": "login", "who": [999, 999, "<b>x</b>", 1, 0, 12, 0, 0]}
    rig.engine._live.apply(event, rig.clock())
    with rig.store.database.writing() as db:
        remember(db, [("Brannoc", Memory(rig.clock(), "chat", "Zaku", HOSTILE))])
    rig.run(6)
    rig.declare(realm_text.replace("Loch Modan", "Westfall").replace("ent: 2", "ent: 900"))
    rig.store.suspend(HOSTILE, rig.clock())
    rig.run(1)
    tab = make_tab("operator", viewport={"width": 320, "height": 640}, is_mobile=True)

    shown = {}
    for address in [*PAGES, f"character?name={HOSTILE}", "journal?kind=suspend"]:
        page = tab.open(address)
        shown[address] = page.inner_text("main")
        assert page.locator("#injected, main img").count() == 0
        for font in ("document.adoptedStyleSheets = []", WIDEN):
            page.evaluate(font)
            assert page.evaluate(PAST_THE_EDGE) == [], address
            assert page.evaluate("document.documentElement.scrollWidth") == 320, address
            expect(page.locator(".badge")).to_be_in_viewport(ratio=1)
    assert page.text_content(".realm") == HOSTILE
    assert "<b>x</b>" in shown["roster"]
    assert HOSTILE in shown["overview"]
    assert HOSTILE in shown["journal?kind=suspend"]
    # The background, the note and the memory.
    assert shown["character?name=Brannoc"].count(HOSTILE) == 3
    assert "Zaku whispered to me" in shown["character?name=Brannoc"]


def test_it_says_what_is_unknown_stale_or_out_of_reach(make_tab, populate, rig, site):
    tab = make_tab("viewer")
    page = tab.open("overview")
    notices = page.get_by_role("status")
    expect(page.locator("main")).to_contain_text("The population is unknown")
    expect(notices).to_contain_text("has not called")
    expect(tab.open("roster").locator(".empty")).to_contain_text("No realm has been read yet")

    populate()
    tab.refresh()
    expect(page.get_by_role("link", name="Brannoc")).to_be_visible()
    expect(notices).to_be_empty()

    rig.engine.reject(None, Finding("Invalid", "a.yaml:3:1: unknown key 'pols'"))
    rig.world.crash()
    rig.until(lambda: not rig.condition("BridgeConnected")["status"])
    rig.clock.advance(60)
    tab.refresh()
    for text in ("a.yaml:3:1", "The worldserver is out of sight", "last turned 60 s ago"):
        expect(notices).to_contain_text(text)

    page.route("**/roster*", lambda route: route.fulfill(status=503, body="Bad gateway"))
    tab.refresh()
    expect(notices).to_contain_text("This page is out of dateThe answer was HTTP 503")
    page.unroute("**/roster*")

    site.stop()
    tab.refresh()
    expect(notices).to_contain_text("This is the realm as it was at")
    expect(page.get_by_role("link", name="Brannoc")).to_be_visible()

    site.start()
    tab.refresh()
    expect(notices).not_to_contain_text("Disconnected")
    expect(page.get_by_role("link", name="Brannoc")).to_be_visible()

    rig.clock.advance(SESSION_S)
    tab.refresh()
    expect(page.get_by_role("alert")).to_have_text("Your session has ended")
    assert "Brannoc" not in page.content()


def test_an_update_comes_by_itself_and_keeps_focus_scroll_and_typing(make_tab, populate, rig):
    populate()
    tab = make_tab("viewer", viewport={"width": 1000, "height": 400})
    page = tab.open("roster?order=level")
    page.get_by_label("Search").fill(" ")
    zaku = page.get_by_role("link", name="Zaku")
    zaku.focus()
    page.evaluate("scrollTo(0, 60)")

    assert rig.world.command("character level Zaku 80").ok
    rig.run(6)
    expect(page.locator("tbody tr").first).to_contain_text("Zaku80")
    expect(zaku).to_be_focused()
    expect(page.get_by_label("Search")).to_have_value(" ")
    assert page.evaluate("scrollY") == 60


def test_the_theme_follows_the_system_until_it_is_switched(make_tab):
    def brightness():
        colour = page.evaluate("getComputedStyle(document.body).backgroundColor")
        return int(re.search(r"\d+", colour)[0])

    tab = make_tab("viewer", color_scheme="dark")
    page = tab.open("overview")
    assert brightness() < 50
    page.get_by_label("Switch between light and dark").click()
    page.reload()
    assert brightness() > 200
