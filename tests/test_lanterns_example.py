"""The trading example passes its own tests, and loses no press while everybody trades at once."""

import os
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browsing import PHONE, assert_accessible, connected
from tests.kit.developing import pytest_in
from tests.serving import eventually

LANTERNS = Path(__file__).parents[1] / "examples/lanterns"
NIGHTS = int(os.environ.get("LANTERNS_NIGHTS", "1"))

# A press counts from when the finger comes down on a live button, whatever the page does next.
NOTE_PRESSES = """() => {
    Object.assign(window, { presses: [], answers: [] });
    addEventListener("pointerdown", ({ target }) => {
        const button = target.closest('.board button:not([type="button"], [aria-disabled])');
        if (!button?.form.checkValidity()) return;
        const move = JSON.parse(button.value || button.form.elements._move.value);
        presses.push({ ...move, text: button.textContent });
    }, true);
    const send = WebSocket.prototype.send;
    WebSocket.prototype.send = function (text) {
        if (JSON.parse(text).type === "form") window.sent = (window.sent ?? 0) + 1;
        send.call(this, text);
    };
}"""


@pytest.mark.slow
def test_its_own_tests_pass_and_it_is_strictly_typed():
    summary = pytest_in(LANTERNS)
    assert summary.split()[1:3] == ["passed", "in"], summary
    command = [sys.executable, "-m", "mypy", "--strict", LANTERNS / "lanterns"]
    done = subprocess.run(command, cwd=LANTERNS.parents[1], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
