"""The JSON Schema of a scenario file."""

from typing import Any

import msgspec

from parlour.puzzles.scenario import Scenario


def json_schema() -> dict[str, Any]:
    """Returns the JSON schema of a scenario's file, for editors. It cannot check the unlocks."""
    schema = msgspec.json.schema(Scenario, schema_hook=lambda _: {"description": "A function."})
    puzzle = schema["$defs"]["Puzzle"]
    # Only Python can give a judge, so a file must give answers.
    del puzzle["properties"]["judge"], puzzle["properties"]["answers"]["default"]
    puzzle["properties"]["answers"]["minItems"] = 1
    puzzle["required"].append("answers")
    schema["$defs"]["Unlock"]["properties"]["requires"]["uniqueItems"] = True
    root = schema["$defs"].pop("Scenario")
    dialect = "https://json-schema.org/draft/2020-12/schema"
    return {"$schema": dialect, **root, "$defs": schema["$defs"]}
