"""Packs the Parlour that is running into a wheel, so that an image needs no index to have it.

A package of that name on an index might be another version, or somebody else's.
"""

import base64
import hashlib
import io
import re
import zipfile
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
_WHEEL = "Wheel-Version: 1.0\nGenerator: parlour\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
_LITTER = re.compile(r"(^|/)(\.|__pycache__/)|\.db([.-]\w+)?$|(^|/)parlour\.toml$")


def own_wheel() -> tuple[str, bytes]:
    """Returns the wheel's name and its bytes, which are the same for the same code."""
    ours = metadata.distribution("parlour")
    info = f"parlour-{ours.version}.dist-info"
    paths = {x.relative_to(_PACKAGE.parent).as_posix(): x for x in _PACKAGE.rglob("*")}
    files = {
        name: path.read_bytes()
        for name, path in sorted(paths.items())
        if path.is_file() and not _LITTER.search(name)
    }
    for name in ("METADATA", "entry_points.txt", "licenses/LICENSE"):
        if (text := ours.read_text(name)) is not None:
            files[f"{info}/{name}"] = text.encode()
    files[f"{info}/WHEEL"] = _WHEEL.encode()
    record = [f"{name},sha256={_digest(data)},{len(data)}\n" for name, data in files.items()]
    files[f"{info}/RECORD"] = "".join([*record, f"{info}/RECORD,,\n"]).encode()
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as wheel:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o100644 << 16
            wheel.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return f"parlour-{ours.version}-py3-none-any.whl", packed.getvalue()


def _digest(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")


def name_in(requirement: str) -> str:
    """Returns the name of the package that a requirement asks for, in its normal form."""
    return re.sub(r"[-_.]+", "-", re.split(r"[^\w.-]", requirement.strip())[0]).lower()


def versions_under(requirements: Iterable[str]) -> dict[str, str]:
    """Returns the installed version of each of these packages, and of all that they need."""
    versions: dict[str, str] = {}
    waiting = [*requirements]
    while waiting:
        if (name := name_in(waiting.pop())) in versions:
            continue
        try:
            found = metadata.distribution(name)
        except metadata.PackageNotFoundError:  # It is for another system.
            continue
        versions[name] = found.version.partition("+")[0]  # An index has no local builds.
        waiting += [each for each in found.requires or () if "extra ==" not in each]
    return dict(sorted(versions.items()))
