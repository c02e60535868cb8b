"""The `parlour deploy` command."""

from pathlib import Path
from typing import Annotated

import typer

from parlour.cli.common import GamesOption, fail, plain_errors
from parlour.cli.hosting import load_settings
from parlour.deploying import plan
from parlour.hall.settings import InvalidSettings, Settings
from parlour.web.site.identity.logo import check_logo

_SETTINGS = Path("parlour.toml")


def deploy(
    domain: Annotated[
        str | None, typer.Argument(help="The site's domain, such as games.example.org.")
    ] = None,
    game: GamesOption = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Replace files that differ, but not parlour.toml.")
    ] = False,
    update: Annotated[
        bool, typer.Option("--update", help="Only pack Parlour and list the libraries again.")
    ] = False,
) -> None:
    """Write what a server needs to host the game in this folder, with Docker and HTTPS."""
    if bool(domain) == update:
        fail("Give either a domain, as in `parlour deploy games.example.org`, or --update.")
    folder = Path.cwd().resolve()
    with plain_errors(plan.CannotDeploy, InvalidSettings, OSError):
        if domain is None:
            if not Path("deploy/requirements.txt").exists():
                fail("Nothing here can be updated. Run `parlour deploy DOMAIN` first.")
            _write(plan.library_files(folder), replace=True)
            return
        domain = plan.domain_in(domain)
        settings = load_settings(_SETTINGS if _SETTINGS.exists() else None, game=game or None)
        check_logo(settings)
        files = plan.site_files(folder, domain, settings) | plan.library_files(folder)
        if not _SETTINGS.exists():
            files[_SETTINGS.name] = plan.first_settings(folder, settings)
        _write(files, replace=replace)
    if _SETTINGS.name not in files and settings.site_name == Settings().site_name:
        typer.echo('\nThe site has no name yet. Add site_name = "..." at the top of parlour.toml.')
    typer.echo(
        f"\nPoint {domain} at a server that has Docker. Copy this folder there, and run:\n"
        "  docker compose up --build --detach"
    )


def _write(files: dict[str, bytes], *, replace: bool) -> None:
    """Writes all of the files, or none if one would be lost."""
    new = {
        Path(place): data
        for place, data in files.items()
        if not (Path(place).exists() and Path(place).read_bytes() == data)
    }
    if (in_the_way := [str(path) for path in new if path.exists()]) and not replace:
        fail(
            f"Nothing was written, since these exist and differ: {', '.join(in_the_way)}. "
            "Add --replace to replace them."
        )
    for path, data in new.items():
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(data)
    typer.echo("\n".join(["Wrote:", *(f"  {x}" for x in new)]) if new else "All is up to date.")
