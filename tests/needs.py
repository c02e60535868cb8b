import os
import shutil

import pytest


def program(*names):
    """The path of the first of these programs. With none, the test skips, or under CI fails."""
    for name in names:
        if path := shutil.which(name):
            return path
    missing = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
    return missing(f"{names[0]} is not installed")
