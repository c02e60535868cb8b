from contextlib import closing

import pytest

from tests.notices.stand_ins import MailServer, Service
from tests.serving import Server

PUBLIC = "https://games.example"
GERMAN = 'msgid "It is your turn in {game}."\nmsgstr "Du bist dran: {game}."\n'


@pytest.fixture(scope="package")
def stand_ins():
    with closing(Service()) as service, closing(MailServer()) as mail:
        yield service, mail


@pytest.fixture
def service(stand_ins):
    yield stand_ins[0]
    assert stand_ins[0].requests.empty()


@pytest.fixture
def inbox(stand_ins):
    yield stand_ins[1]
    assert stand_ins[1].mails.empty()


@pytest.fixture(scope="package", params=["sqlite", "postgres"])
def site(request, tmp_path_factory, stand_ins):
    """A server that sends each notice at once, to the stand-ins."""
    config = f"""
    notice_seconds = 0
    translations = "words"
    site_name = "Café Royal"
    public_url = "{PUBLIC}"
    push_services = ["{stand_ins[0].url}"]
    smtp_url = "smtp://127.0.0.1:{stand_ins[1].port}"
    mail_from = "games@games.example"
    """
    db = (
        request.getfixturevalue("cluster").emptied_database() if request.param != "sqlite" else None
    )
    folder = tmp_path_factory.mktemp("notices")
    (catalogues := folder / "words/de/LC_MESSAGES").mkdir(parents=True)
    (catalogues / "parlour.po").write_text(GERMAN)
    with Server(folder, "--unlimited", config=config, db=db) as server:
        yield server
