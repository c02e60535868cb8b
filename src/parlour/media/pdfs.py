"""Takes the metadata out of a PDF. That is done in a process of its own, so it can be stopped."""

import subprocess
import sys

from parlour.media.chunks import UnfitFile, damaged

MOST_SECONDS = 30
REFUSED = 3
"""The exit status of a process whose output is the reason for a refusal."""


def clean_pdf(data: bytes, is_new: bool) -> bytes:
    age = "new" if is_new else "stored"
    # With -P, no file in the working folder is taken for a module.
    command = [sys.executable, "-P", "-m", "parlour.media.rewriting_pdfs", age]
    try:
        done = subprocess.run(command, input=data, capture_output=True, timeout=MOST_SECONDS)
    except subprocess.TimeoutExpired:
        raise UnfitFile(
            f"takes over {MOST_SECONDS} seconds to read. Print it to a new PDF."
        ) from None
    if done.returncode == REFUSED:
        raise UnfitFile(done.stdout.decode() or damaged())
    done.check_returncode()
    return done.stdout
