"""Headless Chromium, and the dashboard of a rig behind a real HTTP server on loopback."""

import os
import shutil
import threading
import time
import warnings
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from bridge.server import Server, listen_on
from tests.support.http import TOKENS, Api

PATIENCE_S = 30


@contextmanager
def chromium():
    """Without Chromium the test skips, or fails in CI."""
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        reason = "NO CHROMIUM, SO THIS TEST DID NOT RUN: put `chromium` on the PATH"
        if os.environ.get("CI"):
            pytest.fail(reason, pytrace=False)
        # A warning is printed in the summary, and the reason for a skip is not.
        warnings.warn(reason, stacklevel=1)
        pytest.skip(reason)
    expect.set_options(timeout=PATIENCE_S * 1000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])
        yield browser
        browser.close()


class Site:
    """The service on a port of its own. The rig moves only when a test ticks it."""

    def __init__(self, rig, **options):
        self.rig, self.options = rig, options
        self.port = 0
        self.start()

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}/"

    def start(self):
        """A new service each time, as after a restart."""
        listener = listen_on("127.0.0.1", self.port)
        self.port, self._stop = listener.getsockname()[1], threading.Event()
        api = Api(self.rig, **self.options)
        self.service, started = api.service, threading.Event()
        api.app.on_startup.append(lambda: started.set())
        self._thread = threading.Thread(target=Server(api.app, listener).run, args=[self._stop])
        self._thread.start()
        assert started.wait(PATIENCE_S)

    def stop(self):
        self._stop.set()
        self._thread.join()


class Tab:
    """A browser with a profile of its own. It notes what no page may ever do, in `faults`."""

    def __init__(self, browser, site, **options):
        self.site, self.faults = site, []
        self.context = browser.new_context(**options)
        self.page = page = self.context.new_page()
        page.on("pageerror", lambda error: self.faults.append(error.message))
        page.on("console", self._note_message)
        page.on("request", self._note_request)

    def _note_message(self, message):
        # A refusal by the service is logged too, and is for the test to judge.
        if message.type == "error" and not message.text.startswith("Failed to load resource"):
            self.faults.append(message.text)

    def _note_request(self, request):
        if not request.url.startswith(self.site.url):
            self.faults.append(f"a request to {request.url}")

    def sign_in(self, role):
        self.context.request.post(f"{self.site.url}api/session", data={"token": TOKENS[role]})
        return self

    def open(self, address):
        self.page.goto(f"{self.site.url}#/{address}")
        self.page.evaluate("new Promise(requestAnimationFrame)")
        expect(self.page.locator(".page .card").first).to_be_visible()
        return self.page

    def refresh(self):
        """As on coming back to the tab, which spares the wait for the page's own timer."""
        self.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")

    def tick_until(self, locator):
        deadline = time.monotonic() + PATIENCE_S
        while not locator.is_visible():
            assert time.monotonic() < deadline, self.page.inner_text("body")
            self.site.rig.tick()
            self.refresh()
            self.page.wait_for_timeout(100)
