from datetime import UTC, datetime, timedelta

NOW = datetime(2030, 5, 1, 18, 0, tzinfo=UTC)


def after(seconds):
    return NOW + timedelta(seconds=seconds)


def puzzle(name="a", **fields):
    return {"id": name, "title": f"Puzzle {name}", "answers": ["yes"], **fields}


def scenario(*puzzles, **fields):
    return {"id": "test", "puzzles": list(puzzles) or [puzzle()], **fields}


def lighthouse(**fields):
    hints = [{"text": "Look at the moon", "penalty": 60}, {"text": "It is half full"}]
    return scenario(
        puzzle(
            "tides",
            answers=["Neap", "Morte-eau"],
            partials={"ebbing": "Yes, but which kind?"},
            hints=hints,
            body="When is the sea laziest?",
        ),
        puzzle("flags", answers=["Été"], normalize={"keep_accents": True}),
        puzzle("bottle", answers=["Marlin"], unlock={"manual": True}),
        puzzle(
            "lamp",
            answers=["Fresnel"],
            unlock={"requires": ["tides", "flags"]},
            hints=[{"text": "A French name"}],
            body="Who made the lens?",
        ),
        **{"id": "lighthouse", "finale": "lamp", **fields},
    )
