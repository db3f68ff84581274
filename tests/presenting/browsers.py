"""Drives Chromium and Firefox by WebDriver BiDi, which Debian's builds of both speak."""

import base64
import itertools
import json
import os
import re
import subprocess
from contextlib import contextmanager

PATIENCE = 120
ENTER, ESCAPE, CONTROL = "\ue007", "\ue00c", "\ue009"
CHROMIUM_FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-background-networking",
    "--disable-component-update",
    "--host-resolver-rules=MAP * ~NOTFOUND",
]
FIREFOX_PREFERENCES = {
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "browser.download.folderList": 2,
    "browser.download.alwaysOpenPanel": False,
    "dom.ipc.processPrelaunch.enabled": False,
    "dom.events.testing.asyncClipboard": True,
}


class Browser:
    """One tab. `heard` has the console's entries and the requests since the page was opened."""

    def __init__(self, socket, capabilities, downloads):
        self.socket, self.downloads = socket, downloads
        self.numbers, self.heard = itertools.count(1), []
        self.send("session.new", capabilities={"alwaysMatch": capabilities})
        self.tab = self.send("browsingContext.create", type="tab")["context"]
        events = ["log.entryAdded", "network.beforeRequestSent", "browsingContext.downloadEnd"]
        self.send("session.subscribe", events=events, contexts=[self.tab])

    def receive(self):
        message = json.loads(self.socket.recv(PATIENCE))
        if message["type"] == "event":
            self.heard.append(message)
        return message

    def send(self, method, **params):
        number = next(self.numbers)
        self.socket.send(json.dumps({"id": number, "method": method, "params": params}))
        while (message := self.receive()).get("id") != number:
            pass
        assert message["type"] == "success", message
        return message["result"]

    def in_tab(self, command, **params):
        return self.send(f"browsingContext.{command}", context=self.tab, **params)

    def events(self, method):
        return [message["params"] for message in self.heard if message["method"] == method]

    def evaluate(self, expression):
        outcome = self.send(
            "script.evaluate",
            expression=expression,
            target={"context": self.tab},
            awaitPromise=True,
            userActivation=True,
        )
        assert outcome["type"] == "success", outcome["exceptionDetails"]["text"]
        return outcome["result"]

    def act(self, source, actions):
        sequence = {"type": source, "id": source, "actions": actions}
        self.send("input.performActions", context=self.tab, actions=[sequence])

    def pdf(self):
        a4 = {"width": 21, "height": 29.7}
        return base64.b64decode(self.in_tab("print", page=a4, shrinkToFit=False)["data"])

    def png(self, origin="viewport"):
        return base64.b64decode(self.in_tab("captureScreenshot", origin=origin)["data"])


@contextmanager
def _driven(command, announcement, capabilities, downloads):
    """Start a program that names its own port on this machine, and talk to it there."""
    from websockets.sync.client import connect

    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "stdin": subprocess.DEVNULL}
    with subprocess.Popen(command, encoding="utf-8", errors="replace", **pipes) as process:
        try:
            found = (re.search(announcement, line) for line in process.stdout)
            port = next(filter(None, found))[1]
            address = f"ws://127.0.0.1:{port}/session"
            with connect(address, proxy=None, max_size=None, ping_interval=None) as socket:
                browser = Browser(socket, capabilities, downloads)
                try:
                    yield browser
                finally:
                    browser.send("browser.close")
        finally:
            process.terminate()


def chromium(driver, folder):
    flags = [*CHROMIUM_FLAGS, f"--user-data-dir={folder / 'profile'}"]
    if os.geteuid() == 0:
        flags.append("--no-sandbox")
    options = {"args": flags, "prefs": {"download.default_directory": str(folder)}}
    command = [driver, "--port=0"]
    return _driven(command, r"successfully on port (\d+)", {"goog:chromeOptions": options}, folder)


def firefox(program, folder):
    profile = folder / "profile"
    profile.mkdir()
    preferences = FIREFOX_PREFERENCES | {"browser.download.dir": str(folder)}
    lines = (f"user_pref({json.dumps(k)}, {json.dumps(v)});\n" for k, v in preferences.items())
    (profile / "user.js").write_text("".join(lines))
    command = [program, "--headless", "--no-remote", "--profile", profile]
    command += ["--remote-debugging-port", "0"]
    return _driven(command, r"BiDi listening on ws://127.0.0.1:(\d+)", {}, folder)
