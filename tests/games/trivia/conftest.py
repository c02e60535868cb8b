import json

import pytest

from tests.games.trivia.banks import api_question
from tests.serving import Server, parlour


@pytest.fixture(scope="session")
def room(tmp_path_factory):
    """A server with 14 hard questions full of markup, and a few that are true or false."""
    text = "&lt;img src=x onerror=fail()&gt; Is it &quot;{}&quot;?"
    answers = "Yes &amp; more", ["No <b>way</b>", "Never &lt;script&gt;fail()", "x" * 150]
    bank = [api_question(text.format(n), *answers, "hard") for n in range(14)]
    bank += [api_question(f"{n} is odd.", "True", ["False"], "hard") for n in (1, 3, 5)]
    config = "[trivia]\nstarter_bank = false"
    with Server(tmp_path_factory.mktemp("room"), "--unlimited", config=config) as server:
        (server.folder / "bank.json").write_text(json.dumps(bank), "utf-8")
        parlour("trivia", "import", "bank.json", cwd=server.folder, check=True)
        yield server
