"""Firefox, driven by WebDriver BiDi, since Playwright drives only a build of its own."""

import json
import re
import subprocess
from contextlib import ExitStack, contextmanager

from websockets.sync.client import connect

from tests import needs
from tests.serving import eventually

# It can look up no name, so it reaches nothing but the test's own server.
_PREFERENCES = 'user_pref("network.dns.disabled", true); user_pref("network.proxy.type", 0);'


class Tab:
    def __init__(self, socket):
        self._socket = socket
        self._ask("session.new", capabilities={})
        self._id = self._ask("browsingContext.create", type="tab")["context"]

    def _ask(self, method, **params):
        self._socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        while (reply := json.loads(self._socket.recv(60)))["type"] == "event":
            pass
        assert reply["type"] == "success", reply
        return reply["result"]

    def _evaluate(self, script):
        target = {"context": self._id}
        reply = self._ask("script.evaluate", expression=script, target=target, awaitPromise=True)
        assert reply["type"] == "success", reply
        return reply["result"]

    def goto(self, url):
        self._ask("browsingContext.navigate", context=self._id, url=url, wait="complete")

    def evaluate(self, script):
        return self._evaluate(script).get("value")

    def find(self, selector):
        script = f"document.querySelector({json.dumps(selector)})"
        return eventually(lambda: self._evaluate(script).get("sharedId"))

    def click(self, selector):
        origin = {"type": "element", "element": {"sharedId": self.find(selector)}}
        self.evaluate(f"document.querySelector({json.dumps(selector)}).scrollIntoView(false)")
        steps = [{"type": "pointerMove", "x": 0, "y": 0, "origin": origin}]
        steps += [{"type": each, "button": 0} for each in ("pointerDown", "pointerUp")]
        mouse = {"type": "pointer", "id": "mouse", "actions": steps}
        self._ask("input.performActions", context=self._id, actions=[mouse])
        self._ask("input.releaseActions", context=self._id)


@contextmanager
def firefox(folder):
    (folder / "user.js").write_text(_PREFERENCES)
    log = folder / "firefox.log"
    command = [needs.program("firefox-esr", "firefox"), "--headless", "--no-remote"]
    command += ["--profile", str(folder), "--remote-debugging-port", "0"]
    with ExitStack() as stack:
        output = stack.enter_context(log.open("w"))
        process = stack.enter_context(subprocess.Popen(command, stdout=output, stderr=output))
        stack.callback(process.terminate)
        url = eventually(lambda: re.search(r"listening on (ws://\S+)", log.read_text()), 60)[1]
        yield Tab(stack.enter_context(connect(f"{url}/session", proxy=None)))
