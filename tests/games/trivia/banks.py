"""Runs the content commands as a host does, and reads back what they stored."""

import json
import sqlite3
from contextlib import closing

from typer.testing import CliRunner


def run(app, *arguments):
    return CliRunner().invoke(app, [str(each) for each in arguments], catch_exceptions=False)


def import_bytes(app, db, content, *flags):
    file = db.with_name("upload")
    file.write_bytes(content.encode() if isinstance(content, str) else content)
    return run(app, "import", file, "--db", db, *flags)


def stored(db):
    """Each item, with its collection as `in`, in the order of the texts."""
    with closing(sqlite3.connect(db)) as connection:
        rows = connection.execute("SELECT collection, body FROM content").fetchall()
    items = [json.loads(body) | {"in": collection} for collection, body in rows]
    return sorted(items, key=lambda item: item["text"])


def api_question(text, right="Yes", wrong=("No", "Never", "Hardly"), difficulty="easy"):
    return {
        "type": "multiple" if len(wrong) > 1 else "boolean",
        "difficulty": difficulty,
        "category": "Science &amp; Nature",
        "question": text,
        "correct_answer": right,
        "incorrect_answers": list(wrong),
    }
