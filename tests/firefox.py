"""Debian's Firefox, driven by WebDriver BiDi, since Playwright drives only its own build.

This has those methods of a Playwright page that the tests in both browsers use.
"""

import json
import re
import subprocess
from base64 import b64decode
from contextlib import contextmanager
from types import SimpleNamespace

from websockets.sync.client import connect

KEYS = {"Enter": "\ue007", "ArrowLeft": "\ue012", "ArrowRight": "\ue014"}
PREFERENCES = {
    # The pages are files. Left alone, Firefox would ask its maker's servers for settings.
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "app.normandy.enabled": False,
    # Spare processes take a fifth of its time.
    "dom.ipc.processPrelaunch.enabled": False,
    "fission.autostart": False,
    "browser.newtab.preload": False,
    "browser.newtabpage.enabled": False,
}


@contextmanager
def firefox(program, profile):
    lines = (f'user_pref("{key}", {json.dumps(value)});\n' for key, value in PREFERENCES.items())
    (profile / "user.js").write_text("".join(lines))
    command = [program, "--headless", "--no-remote", "--profile", profile]
    command += ["--remote-debugging-port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            found = (re.search(r"listening on (ws://\S+)", line) for line in process.stderr)
            with connect(f"{next(filter(None, found))[1]}/session", max_size=None) as socket:
                yield Tab(socket)
        finally:
            process.terminate()


class Tab:
    def __init__(self, socket):
        self._socket = socket
        self._send("session.new", capabilities={})
        self._id = self._send("browsingContext.create", type="tab")["context"]
        self.keyboard = SimpleNamespace(press=self._press)

    def _send(self, method, **params):
        self._socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        reply = json.loads(self._socket.recv(timeout=60))
        assert reply["type"] == "success", reply
        return reply["result"]

    def _do(self, command, **params):
        return self._send(f"browsingContext.{command}", context=self._id, **params)

    def _act(self, kind, *actions):
        source = {"type": kind, "id": kind, "actions": actions}
        self._send("input.performActions", context=self._id, actions=[source])

    def _press(self, key):
        self._act("key", *({"type": way, "value": KEYS[key]} for way in ("keyDown", "keyUp")))

    def goto(self, url):
        self._do("navigate", url=url, wait="complete")

    def reload(self):
        self._do("reload", wait="complete")

    def go_back(self):
        self._do("traverseHistory", delta=-1)

    def set_viewport_size(self, size):
        self._do("setViewport", viewport=size)

    def pdf(self):
        return b64decode(self._do("print")["data"])

    def evaluate(self, expression):
        source = f"Promise.resolve({expression}).then((value) => JSON.stringify(value ?? null))"
        target = {"context": self._id}
        reply = self._send("script.evaluate", expression=source, target=target, awaitPromise=True)
        assert reply["type"] == "success", reply
        return json.loads(reply["result"]["value"])

    def click(self, selector):
        node = f"document.querySelector({json.dumps(selector)})"
        self.evaluate(f"{node}.scrollIntoView({{ block: 'center' }})")
        box = self.evaluate(f"{node}.getClientRects()[0]")
        move = {"type": "pointerMove", "x": int(box["x"]) + 4, "y": int(box["y"]) + 4}
        self._act("pointer", move, *({"type": f"pointer{w}", "button": 0} for w in ("Down", "Up")))
