"""Takes the metadata out of a PDF. That is done in a process of its own, so it can be stopped."""

import subprocess
import sys

from parlour.engine import Text
from parlour.media.chunks import UNNAMED, UnfitFile, damaged

MOST_SECONDS, MOST_PAGES = 30, 500
REFUSED = 3
"""The exit status of a process that refuses a file. Its output may be a key of `_REASONS`."""
_REASONS = {
    b"pages": Text("{name} has more than {most} pages.", name=UNNAMED, most=MOST_PAGES),
    b"password": Text(
        "{name} has a password, so its metadata cannot be removed. Print it to a new PDF.",
        name=UNNAMED,
    ),
}


def clean_pdf(data: bytes, is_new: bool) -> bytes:
    age = "new" if is_new else "stored"
    # With -P, no file in the working folder is taken for a module.
    command = [sys.executable, "-P", "-m", "parlour.media.rewriting_pdfs", age]
    try:
        done = subprocess.run(command, input=data, capture_output=True, timeout=MOST_SECONDS)
    except subprocess.TimeoutExpired:
        raise UnfitFile(
            Text(
                "{name} takes over {most} seconds to read. Print it to a new PDF.",
                name=UNNAMED,
                most=MOST_SECONDS,
            )
        ) from None
    if done.returncode == REFUSED:
        raise UnfitFile(_REASONS[done.stdout]) if done.stdout in _REASONS else damaged()
    done.check_returncode()
    return done.stdout
