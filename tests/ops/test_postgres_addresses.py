"""A PostgreSQL address means what it does to libpq, or Parlour refuses it."""

import os
import shutil
import subprocess

import pytest

from parlour.store.database import CannotOpen, Sql
from parlour.store.opening import open_postgres
from parlour.store.postgres_url import address_in
from tests import needs
from tests.postgres import Cluster
from tests.serving import parlour

pytestmark = pytest.mark.slow

NAME = "db.invalid"
"""The name in the certificate. No resolver knows it, so only `hostaddr` can lead there."""


@pytest.fixture(autouse=True)
def _no_settings_of_the_developers(monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    for variable in [each for each in os.environ if each.startswith("PG")]:
        monkeypatch.delenv(variable)


@pytest.fixture(scope="module")
def secure():
    """A cluster that offers TLS, where the role `keeper` must give a password."""
    cluster = Cluster("ssl = on")
    data = cluster.folder / "data"
    command = [needs.program("openssl"), "req", "-x509", "-nodes", "-newkey", "rsa:2048"]
    command += ["-subj", f"/CN={NAME}", "-addext", f"subjectAltName=DNS:{NAME}"]
    command += ["-keyout", "server.key", "-out", "server.crt"]
    subprocess.run(command, cwd=data, user=cluster.user, check=True, capture_output=True)
    rules = data / "pg_hba.conf"
    rules.write_text("host all keeper 127.0.0.1/32 scram-sha-256\n" + rules.read_text())
    with cluster:
        cluster.sql("CREATE ROLE keeper LOGIN PASSWORD 'sesame'")
        cluster.certificate = data / "server.crt"
        yield cluster


async def is_encrypted(url):
    def ask():
        ((answer,),) = yield Sql("SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()")
        return answer

    database = await open_postgres(url, serving=True)
    try:
        return await database.read(ask())
    finally:
        await database.close()


def settings_by(way, url, name, variable, value, monkeypatch, folder):
    """Gives a URL, having put one parameter in it, in a variable or in a service file."""
    if way == "url":
        return f"{url}?{name}={value}"
    if way == "variable":
        monkeypatch.setenv(variable, value)
    else:
        (folder / ".pg_service.conf").write_text(f"# Ours\n[club]\n{name}={value}\n")
        monkeypatch.setenv("PGSERVICE", "club")
    return url


@pytest.mark.parametrize("way", ["url", "variable", "service"])
@pytest.mark.parametrize(
    ("name", "variable", "value"),
    [
        ("channel_binding", "PGCHANNELBINDING", "require"),
        ("channel_binding", "PGCHANNELBINDING", "required"),
        ("gssencmode", "PGGSSENCMODE", "require"),
        ("require_auth", "PGREQUIREAUTH", "scram-sha-256"),
        ("requirepeer", "PGREQUIREPEER", "postgres"),
        ("sslcertmode", "PGSSLCERTMODE", "require"),
        ("sslcrldir", "PGSSLCRLDIR", "revoked"),
        ("sslsni", "PGSSLSNI", "0"),
        ("min_protocol_version", "PGMINPROTOCOLVERSION", "3.2"),
    ],
)
async def test_a_protection_that_we_lack_is_refused_by_name(
    cluster, way, name, variable, value, monkeypatch, tmp_path
):
    url = settings_by(way, cluster.url("postgres"), name, variable, value, monkeypatch, tmp_path)
    with pytest.raises(CannotOpen, match=f"{variable if way == 'variable' else name}={value}"):
        await is_encrypted(url)


@pytest.mark.parametrize("way", ["url", "variable", "service"])
@pytest.mark.parametrize(
    ("name", "variable", "value"),
    [("sslmode", "PGSSLMODE", "require"), ("requiressl", "PGREQUIRESSL", "1")],
)
async def test_a_demand_for_tls_is_honoured(
    cluster, secure, way, name, variable, value, monkeypatch, tmp_path
):
    plain, encrypted = (
        settings_by(way, each.url("postgres"), name, variable, value, monkeypatch, tmp_path)
        for each in (cluster, secure)
    )
    assert await is_encrypted(encrypted)
    with pytest.raises(CannotOpen, match="rejected SSL"):
        await is_encrypted(plain)


async def test_the_url_comes_before_the_environment(cluster, monkeypatch):
    monkeypatch.setenv("PGCHANNELBINDING", "require")
    monkeypatch.setenv("PGSSLMODE", "disable")
    url = f"{cluster.url('postgres')}?channel_binding=prefer&gssencmode=disable&keepalives=1"
    assert not await is_encrypted(url)
    with pytest.raises(CannotOpen, match="rejected SSL"):
        await is_encrypted(f"{url}&ssl=true")


def test_the_server_does_not_start_and_says_why(cluster, tmp_path):
    url = cluster.url("postgres").replace("parlour@", "parlour:sesame@")
    done = parlour("serve", "--port", 0, "--db", f"{url}?channel_binding=require", cwd=tmp_path)
    assert done.returncode == 1 and "channel_binding=require" in done.stderr
    assert "sesame" not in done.stderr and "Traceback" not in done.stderr


async def test_hostaddr_is_dialled_and_host_is_verified(secure, tmp_path):
    def url(host):
        checked = f"sslmode=verify-full&sslrootcert={secure.certificate}"
        return f"postgresql://keeper@{host}:{secure.port}/postgres?hostaddr=127.0.0.1&{checked}"

    passwords = tmp_path / ".pgpass"
    passwords.touch(0o600)
    passwords.write_text(f"{NAME}:*:*:keeper:sesame\n*:*:*:*:wrong\n")
    assert await is_encrypted(url(NAME))
    for other in ("other.invalid", ""):
        with pytest.raises(CannotOpen, match="certificate verify failed"):
            await is_encrypted(url(other))


async def test_hostaddr_needs_no_host_and_may_be_a_list_or_a_variable(cluster, monkeypatch):
    port = cluster.port
    for url in (
        f"postgresql://parlour@/postgres?hostaddr=127.0.0.1&port={port}",
        f"postgresql://parlour@:{port}/postgres?hostaddr=127.0.0.1&host=/no/socket",
        f"postgresql://parlour@a.invalid,b.invalid/postgres?hostaddr=127.0.0.2,127.0.0.1&port={port}",
    ):
        assert cluster.sql("SELECT 1", url) == "1"
        assert not await is_encrypted(url)
    monkeypatch.setenv("PGHOSTADDR", "127.0.0.1")
    assert not await is_encrypted(f"postgresql://parlour@{NAME}:{port}/postgres")


def test_two_servers_hear_each_other_by_hostaddr(cluster, serve):
    url = cluster.new_database().replace("127.0.0.1", NAME) + "?hostaddr=127.0.0.1"
    one, other = serve(db=url), serve(db=url)
    ada, bo = one.player("Ada"), one.player("Bo")
    match_id = ada.create("tictactoe")
    with other.live(match_id) as live:
        assert live.receive()["status"] == "open"
        bo.join(match_id)
        assert live.receive()["status"] == "playing"


async def test_the_systems_authorities_are_used_with_the_name_checked(
    cluster, secure, monkeypatch, tmp_path
):
    monkeypatch.setenv("SSL_CERT_FILE", str(shutil.copy(secure.certificate, tmp_path)))
    monkeypatch.setenv("PGSSLROOTCERT", "system")
    named = secure.url("postgres").replace("127.0.0.1", NAME) + "?hostaddr=127.0.0.1"
    assert await is_encrypted(named)
    for url, problem in [
        (secure.url("postgres"), "certificate verify failed"),
        (cluster.url("postgres"), "rejected SSL"),
        (f"{named}&sslmode=require", "needs sslmode=verify-full"),
    ]:
        with pytest.raises(CannotOpen, match=problem):
            await is_encrypted(url)


@pytest.mark.parametrize(
    ("rest", "problem"),
    [
        ("db.invalid/x?hostaddr=other.invalid", "numeric addresses"),
        ("a.invalid,b.invalid/x?hostaddr=127.0.0.1", "one address for each host"),
        ("a.invalid,a.invalid/x?hostaddr=127.0.0.1,127.0.0.2", "two addresses"),
        ("/x?service=nothing", "no PostgreSQL service 'nothing'"),
        ("keeper:sesame@[::1/x", "not a valid postgresql:// URL"),
    ],
)
async def test_an_address_that_will_not_do_is_explained(rest, problem):
    with pytest.raises(CannotOpen, match=problem):
        await is_encrypted(f"postgresql://{rest}")


@pytest.mark.parametrize(
    ("url", "for_the_driver"),
    [
        ("postgresql:///club", "postgresql:///club"),
        (
            "postgres://a:p%40ss@[::1]:6432/club",
            "postgres://a:p%40ss@/club?host=%5B%3A%3A1%5D&port=6432",
        ),
        ("postgresql://%2Frun%2Fpg/club", "postgresql:///club?host=%2Frun%2Fpg"),
        ("postgresql://a,b:6432/club", "postgresql:///club?host=a%2Cb&port=5432%2C6432"),
    ],
)
def test_hosts_and_ports_are_handed_on(url, for_the_driver):
    start, _, query = address_in(url).url.partition("?")
    wanted, _, wanted_query = for_the_driver.partition("?")
    assert (start, set(query.split("&"))) == (wanted, set(wanted_query.split("&")))
