"""A scripted evening that uses every API route and socket message of release 0.1.0.

The script goes with the recording in `tests/data/evening-0.1.0`, so its requests must stay as they
are. In a scene, `e` is the evening's `Recorder`.
"""

import os
from pathlib import Path

from tests.releases.evening import accounts, parties, tables
from tests.releases.evening.recorder import Recorder
from tests.serving import Server, parlour

HERE = Path(__file__).parent
TESTS = HERE.parents[1]
GAMES = [HERE / "market.py", TESTS / "data/saves-2/rules.py", TESTS.parent / "examples/werewolf"]
SCENES = [
    *(accounts.site, accounts.accounts, accounts.chips),
    *(tables.lobby, tables.moves, accounts.ratings, tables.splendor, tables.cash),
    *(tables.choices_and_clocks, tables.sockets),
    *(parties.hosting, parties.quiz, parties.escape, parties.race, parties.limits),
]
CONFIG = """
hangman.starter_bank = false
trivia.starter_bank = false
hopper = {width = 3, height = 3, obstacles = 0, move_timeout = 600, selection_timeout = 600}
"""
HEADER = "difficulty,category,question,correct,wrong1,wrong2\n"
SHEETS = {
    "phrases.txt": "Red herring\n",
    "riddles.csv": HEADER + "".join(f"easy,Odd,Riddle {n}?,Yes,No,Maybe\n" for n in range(12)),
    "rivers.csv": HEADER
    + "hard,Rivers,Which river runs through Cairo?,Nile,Congo,Niger\n"
    + "hard,Rivers,Which river runs through Rome?,Tiber,Po,Arno\n",
}


def play_the_evening(folder):
    """Plays it on a new server, and gives each reply and message under its label."""
    flags = [part for game in GAMES for part in ("--game", game)]
    path = filter(None, [str(HERE / "fixed_deals"), os.environ.get("PYTHONPATH")])
    server = Server(folder, *flags, config=CONFIG, env={"PYTHONPATH": os.pathsep.join(path)})

    def run(*command):
        done = parlour(*command, "--db", server.db, cwd=folder)
        assert done.returncode == 0, done.stdout + done.stderr

    for name, text in SHEETS.items():
        (folder / name).write_text(text)
        run("trivia" if name.endswith(".csv") else "hangman", "import", name)
    with server:
        recorder = Recorder(server)
        for scene in SCENES:
            recorder.scene = scene.__name__
            if scene is parties.quiz:
                run("host", "owner", "tess")
            try:
                scene(recorder)
            except (LookupError, TypeError, TimeoutError) as error:
                # A reply was not what the script needs. The notes so far show which.
                recorder.note("the scene broke off", {"error": repr(error)})
    return recorder.notes
