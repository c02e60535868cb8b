import pytest

from parlour.games.hangman.commands import app
from tests.games.trivia.banks import import_bytes, run, stored

PHRASES = [
    "A crème brûlée that nobody had the heart to crack",
    "Tea, toast; and “jam”",
    "Twenty letters long!",
]
TEXT = "\n".join(PHRASES)


@pytest.mark.parametrize(
    "saved",
    [
        TEXT,
        TEXT.encode("cp1252"),
        TEXT.encode("utf-8-sig"),
        TEXT.replace("\n", "\r\n").encode("utf-16"),
        "# Ours\n\n" + TEXT.replace(" ", " \u00a0").replace("\n", "\u200b\t\n\n"),
        TEXT.replace(PHRASES[1], f'"{PHRASES[1]}"'),
    ],
)
def test_phrases_are_read_as_people_save_them_and_sorted_by_length(tmp_path, saved):
    db = tmp_path / "parlour.db"
    assert "Added 3, already had 0, refused 0." in import_bytes(app, db, saved).output
    assert [(phrase["text"], phrase["in"]) for phrase in stored(db)] == list(
        zip(PHRASES, ["long", "medium", "short"], strict=True)
    )
    assert "Added 0, already had 3" in import_bytes(app, db, TEXT.upper()).output


def test_unfit_lines_are_named(tmp_path):
    text = f"Too few\n\n?! ?! ?! ?!\n{'x' * 201}\nТише едешь, дальше будешь"
    result = import_bytes(app, tmp_path / "parlour.db", text)
    assert result.exit_code == 0
    assert result.output.splitlines()[:4] == [
        "Line 1: it has 7 characters, and needs 8 to 200.",
        "Line 3: it has no letter or digit to guess.",
        "Line 4: it has 201 characters, and needs 8 to 200.",
        "Added 1, already had 0, refused 3.",
    ]


def test_a_missing_file_is_named(tmp_path):
    result = run(app, "import", tmp_path / "lost.txt", "--db", tmp_path / "parlour.db")
    assert result.exit_code == 1
    assert "lost.txt" in result.output
