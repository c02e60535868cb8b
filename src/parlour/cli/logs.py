"""The server's log, for people or as one JSON object a line."""

import json
import logging
from datetime import UTC, datetime

from parlour.hall.errors import lines_and_type


class _Lines(logging.Formatter):
    """This formatter leaves an exception's message out, since it could quote a secret."""

    def __init__(self, as_json: bool) -> None:
        super().__init__()
        self._as_json = as_json

    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "message": record.getMessage(),
        }
        if record.exc_info and record.exc_info[1] is not None:
            line["traceback"] = "\n" + lines_and_type(record.exc_info[1])
        return (
            json.dumps(line | {"logger": record.name}) if self._as_json else " ".join(line.values())
        )


def start_logging(log_format: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Lines(as_json=log_format == "json"))
    logging.basicConfig(level=logging.WARNING, handlers=[handler])
