"""Prints a recording of the evening. Run it with the Python of the release that is being frozen."""

import json
import tempfile
from pathlib import Path

from tests.releases.evening import play_the_evening

with tempfile.TemporaryDirectory() as folder:
    for label, note in play_the_evening(Path(folder)).items():
        print(json.dumps([label, note]))
