"""Uses a report as a person does: with the pointer and the keys."""

import csv
import io
import json
from pathlib import Path

from tests.presenting.browsers import CONTROL, ENTER

LAPTOP, PHONE = (1280, 720), (375, 667)
HELPERS = """
const $ = (selector) => document.querySelector(selector);
const all = (selector) => [...document.querySelectorAll(selector)];
const frame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
"""


class Reader:
    def __init__(self, browser, path, window=LAPTOP):
        self.browser = browser
        browser.in_tab("setViewport", viewport={"width": window[0], "height": window[1]})
        browser.in_tab("navigate", url=path.as_uri(), wait="complete")

    def value(self, expression):
        script = f"(async () => {{ {HELPERS} return JSON.stringify(({expression}) ?? null); }})()"
        return json.loads(self.browser.evaluate(script)["value"])

    def texts(self, selector):
        """Of the elements that can be seen, without their tooltips."""
        return self.value(
            f"""all({json.dumps(selector)}).filter((each) => each.checkVisibility())
            .map((each) => each.innerText ?? each.firstChild.textContent)"""
        )

    def text(self, selector):
        [only] = self.texts(selector)
        return only

    def facts(self, selector):
        return dict(zip(self.texts(f"{selector} dt"), self.texts(f"{selector} dd"), strict=True))

    def column(self, table, header):
        place = self.texts(f"{table} th").index(header) + 1
        return self.texts(f"{table} td:nth-child({place})")

    def click(self, selector, text=None):
        node = self.browser.evaluate(
            f"""{{ {HELPERS} const text = {json.dumps(text)};
            const found = all({json.dumps(selector)}).find((each) => text === null ||
              (each.innerText ?? each.firstChild.textContent).trim() === text);
            found.scrollIntoView({{ block: "center", inline: "center" }});
            found }}"""
        )
        origin = {"type": "element", "element": {"sharedId": node["sharedId"]}}
        presses = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        move = {"type": "pointerMove", "x": 0, "y": 0, "origin": origin}
        self.browser.act("pointer", [move, *presses])
        self.settle()

    def press(self, *keys):
        """All at once."""
        downs = [{"type": "keyDown", "value": key} for key in keys]
        self.browser.act("key", downs + [{"type": "keyUp", "value": key} for key in keys[::-1]])
        self.settle()

    def type(self, selector, text):
        """Over what the field holds."""
        self.value(f"[$({json.dumps(selector)}).focus(), $({json.dumps(selector)}).select()]")
        strokes = [{"type": kind, "value": key} for key in text for kind in ("keyDown", "keyUp")]
        self.browser.act("key", strokes)

    def set_level(self, alpha):
        self.type("#alpha-typed", f"{alpha}{ENTER}")

    def filter(self, table, text):
        self.type(f"{table} [type=search]", text)

    def settle(self):
        self.value("await frame()")

    def back(self):
        changed = "addEventListener('hashchange', done, { once: true }), history.back()"
        self.value(f"void await new Promise((done) => ({changed}))")

    def reload(self):
        self.browser.in_tab("reload", wait="complete")

    def pasted(self):
        """What the clipboard gives to a text field."""
        self.value("document.body.appendChild(document.createElement('textarea')).focus()")
        self.press(CONTROL, "v")
        return self.value("[$('textarea').value, $('textarea').remove()][0]")

    def copied(self, table):
        self.click(f"{table} button", "Copy")
        self.value(
            f"await (async () => {{ while (!/^(Copied|The)/.test($('{table} .status').innerText))"
            " await frame(); })()"
        )
        return self.pasted()

    def downloaded(self, table):
        browser, done = self.browser, "browsingContext.downloadEnd"
        before = len(browser.events(done))
        self.click(f"{table} button", "Download TSV")
        while len(browser.events(done)) == before:
            browser.receive()
        return Path(browser.events(done)[-1]["filepath"])

    def printed(self):
        """The lines on paper."""
        from pypdf import PdfReader

        pages = PdfReader(io.BytesIO(self.browser.pdf())).pages
        return [line for page in pages for line in page.extract_text().splitlines()]


def rows_in(tsv):
    return list(csv.DictReader(io.StringIO(tsv, newline=""), delimiter="\t"))
