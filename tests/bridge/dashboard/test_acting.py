"""Signing in, and what each role can do, in Chromium."""

import json

from playwright.sync_api import expect

from tests.support.http import TOKENS

SHUTDOWN = "server shutdown 600"


def hold_a_deletion(rig, realm_text):
    rig.declare(realm_text.replace("level: 60", "level: 60\n    state: deleted"))
    rig.until(lambda: rig.status["held"])
    return rig.status["held"]


def tab_to(page, locator):
    expect(locator).to_be_visible()
    for _ in range(60):
        if locator.evaluate("element => element === document.activeElement"):
            return
        page.keyboard.press("Tab")
    raise AssertionError(f"Tab never reaches {locator}")


def test_a_token_becomes_a_cookie_and_is_kept_nowhere(make_tab, populate, site):
    populate()
    tab = make_tab()
    page, replies = tab.page, []
    page.on("requestfinished", lambda request: replies.append(request.response()))
    page.goto(f"{site.url}#/roster")
    token = page.get_by_label("Token")
    for offered, refusal in {"guess": "token is wrong", TOKENS["bridge"]: "can't sign in"}.items():
        token.fill(offered)
        token.press("Enter")
        expect(page.get_by_role("alert")).to_contain_text(refusal)
    token.fill(f" {TOKENS['operator']} ")
    token.press("Enter")
    expect(page.get_by_role("link", name="Brannoc")).to_be_visible()
    for address in ("overview", "plan", "zones", "character?name=Brannoc", "journal"):
        tab.open(address)

    (cookie,) = tab.context.cookies()
    assert (cookie["httpOnly"], cookie["sameSite"]) == (True, "Strict")
    stored = page.evaluate("[document.cookie, {...localStorage}, {...sessionStorage}]")
    assert stored == ["", {}, {}]
    bodies = [reply.text() for reply in list(replies) if reply.ok and "/api/" in reply.url]
    seen = json.dumps([page.url, page.content(), cookie, bodies])
    assert "Brannoc" in seen
    assert not [secret for secret in TOKENS.values() if secret in seen]

    page.get_by_label("Sign out").click()
    expect(token).to_be_visible()
    assert tab.context.cookies() == []


def test_an_operator_approves_what_was_shown_and_suspends(make_tab, populate, rig, realm_text):
    populate()
    held = hold_a_deletion(rig, realm_text)
    tab = make_tab("operator")
    page = tab.open("overview")
    page.get_by_role("link", name="Open the plan").click()
    expect(page.get_by_role("row", name="delete held Brannoc")).to_contain_text("can't be undone")
    dialog = page.get_by_role("dialog")

    page.get_by_role("button", name="Approve…").click()
    expect(dialog).to_contain_text(f"SIMULATIONApprove {held}?The change deletes 1 character")
    dialog.get_by_role("button", name="Cancel").click()

    page.get_by_role("button", name="Suspend").click()
    tab.tick_until(page.get_by_role("button", name="Resume"))
    assert rig.status["suspended"]
    assert rig.journal(kinds=["approve"]) == []
    page.get_by_role("button", name="Resume").click()
    tab.tick_until(page.get_by_role("button", name="Suspend"))

    # Another change arrives while the question is open, and is not what gets approved.
    page.get_by_role("button", name="Approve…").click()
    rig.declare(realm_text.replace("level: 60", "level: 61\n    state: deleted"))
    rig.until(lambda: rig.status["held"] not in (None, held))
    tab.refresh()
    expect(page.locator(".card.held")).to_contain_text(rig.status["held"])
    with page.expect_response("**/api/approve"):
        dialog.get_by_role("button", name="Approve").click()
    rig.run(3)
    assert [entry.reason for entry in rig.journal(kinds=["approve"])] == [f"approved {held}"]
    assert "Brannoc" in rig.bots

    page.get_by_role("button", name="Approve…").click()
    with page.expect_response("**/api/approve"):
        dialog.get_by_role("button", name="Approve").click()
    rig.until(lambda: "Brannoc" not in rig.bots)
    tab.tick_until(page.get_by_text("No changes"))


def test_held_steps_are_one_press_away_in_a_long_plan(make_tab, populate, rig, realm_text):
    populate()
    longer = realm_text.replace("persistent: 2", "persistent: 70") + "loader: {initial_delay_s: 0}"
    rig.declare(longer)
    rig.until(lambda: rig.status["pending"])
    rig.run(1)
    hold_a_deletion(rig, longer)
    page = make_tab("viewer").open("plan")
    expect(page.get_by_role("row", name="held")).to_have_count(0)
    page.get_by_role("button", name="Show the held steps").click()
    expect(page.get_by_role("row", name="delete held Brannoc")).to_be_visible()


def test_the_console_asks_before_a_dangerous_command(make_tab, populate, rig):
    populate()
    tab = make_tab("operator")
    page = tab.open("console")
    command, dialog = page.get_by_role("textbox", name="Command"), page.get_by_role("dialog")
    latest = page.locator(".transcript li").first

    command.fill(SHUTDOWN)
    command.press("Enter")
    expect(dialog).to_contain_text(SHUTDOWN)
    page.keyboard.press("Enter")
    expect(latest).to_contain_text("cancelled")
    rig.run(2)
    assert rig.journal(kinds=["gm"]) == []

    expect(command).to_be_focused()
    command.press("ArrowUp")
    command.press("Enter")
    dialog.get_by_role("button", name="Run it").click()
    tab.tick_until(latest.get_by_text("queued", exact=True))
    entry = rig.journal(kinds=["gm"])[-1]
    assert (entry.reason, entry.actor) == (SHUTDOWN, "dashboard:operator")

    page.get_by_label("Send as").select_option("json")
    command.fill('{"kind": "player", "player": "Zaku", "method": "GetLevel"}')
    command.press("Enter")
    tab.tick_until(latest.locator("pre", has_text="12"))

    command.fill(json.dumps({"kind": "command", "command": SHUTDOWN, "confirm": True}))
    command.press("Enter")
    expect(dialog).to_be_visible()
    page.keyboard.press("Escape")
    command.fill("not JSON")
    command.press("Enter")
    expect(latest).to_contain_text("failed")


def test_a_viewer_has_no_controls_and_its_cookie_cannot_act(make_tab, populate, rig, realm_text):
    populate()
    held = hold_a_deletion(rig, realm_text)
    tab = make_tab("viewer")
    page = tab.open("plan")
    expect(page.locator(".card.held")).to_contain_text("An operator has to approve this")
    expect(page.locator("main button")).to_have_count(0)
    expect(page.get_by_role("link", name="Console")).to_have_count(0)
    expect(tab.open("console").locator("main")).to_contain_text("For operators only")
    expect(page.locator("main input")).to_have_count(0)

    command = {"kind": "command", "command": "server info"}
    for path, body in {"approve": {"id": held}, "suspend": {}, "ale/operator": command}.items():
        assert tab.context.request.post(f"{tab.site.url}api/{path}", data=body).status == 403


def test_the_keyboard_alone_is_enough(make_tab, populate, rig, site, realm_text):
    populate(realm_text.replace("persistent: 2", "persistent: 16"))
    rig.run(6)
    tab = make_tab()
    page, keyboard = tab.page, tab.page.keyboard

    def press(role, name):
        tab_to(page, page.get_by_role(role, name=name, exact=True))
        keyboard.press("Enter")

    page.goto(site.url)
    expect(page.get_by_label("Token")).to_be_focused()
    keyboard.type(TOKENS["viewer"] + "\n")
    press("button", "Skip to the content")
    expect(page.get_by_role("main")).to_be_focused()

    chart = page.get_by_role("slider", name="Population")
    tab_to(page, chart)
    assert "Alliance 16" in chart.get_attribute("aria-valuetext")
    keyboard.press("Home")
    assert "Alliance 16" not in chart.get_attribute("aria-valuetext")

    press("link", "Roster")
    tab_to(page, page.get_by_label("Search"))
    keyboard.type("brannoc")
    expect(page.locator("tbody tr")).to_have_count(1)
    press("link", "Brannoc")
    expect(page.get_by_role("heading", name="Brannoc")).to_be_visible()

    press("link", "Journal")
    expect(page.locator("tbody tr")).to_have_count(50)
    oldest_shown = int(page.locator("tbody tr").last.get_attribute("data-key"))
    press("button", "Earlier")
    before = max(entry.id for entry in rig.journal(routine=False) if entry.id < oldest_shown)
    expect(page.locator("tbody tr").first).to_have_attribute("data-key", str(before))
    expect(page.get_by_role("button", name="Earlier")).to_be_focused()
