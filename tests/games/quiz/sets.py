"""What the tests of quiz sets share."""

import html
import io
import re
import zipfile

from parlour.games.trivia import Question, write_questions
from tests.games.escape.media import png

HEADER = "question,correct,wrong1,wrong2\n"
KEYS_IN_DOUBT = (
    "question,option 1,option 2,option 3,correct\n"
    "Which planet is nearest the sun?,Venus,Mercury,Mars,1\n"
    "Which bird cannot fly?,Swift,Wren,Ostrich,2\n"
)
KNOTS = (
    Question("", "Is a bowline a knot?", ("Aye", "Nay"), 0, explanation="Sailors swear by it."),
    Question("", "Which knot is this?", ("Sheepshank",), 0, typed=True, picture="shank.png"),
    Question("", "And this one?", ("Carrick", "Clove"), 1, picture="clove.png"),
)


def sums(count):
    return HEADER + "".join(f"What is {n} + 1?,{n + 1},{n + 2},{n + 3}\n" for n in range(count))


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def knots():
    pictures = {"Pictures/Shank.PNG": png("shank"), "clove.png": png("clove")}
    return zipped({"knots.xlsx": write_questions(KNOTS), **pictures})


def upload(player, data, name="quiz.csv", **choices):
    query = {"name": name, **choices}
    return player.server.http.post(
        "/api/quiz/sets", params=query, content=data, headers=player.headers
    )


def uploaded(player, data, name="quiz.csv", **choices):
    reply = upload(player, data, name, **choices)
    assert reply.status_code == 201, reply.text
    return reply.json()


def delete(player, id):
    return player.server.http.delete(f"/api/quiz/sets/{id}", headers=player.headers)


def edit(player, id, question="", files=None, **fields):
    """Sends the editor's form, as a browser with no script would. A question's needs a `kind`."""
    path = f"/quiz/sets/{id}?question={question}"
    page = player.server.http.get(path, headers=player.headers).text
    fields["_revision"] = html.unescape(re.search(r'name="_revision" value="([^"]*)"', page)[1])
    return player.server.http.post(path, data=fields, files=files, headers=player.headers)


def press(player, id, action):
    """Presses a button on the page of the whole set."""
    title = player.get(f"/api/quiz/sets/{id}").json()["title"]
    return edit(player, id, title=title, do=action)


def hosting(player, id, **options):
    return player.post(
        "/api/matches", game="quiz", seats=9, seated=False, options={"set": id, **options}
    )
