"""Reading and updating catalogues, choosing a language, and the catalogues that are shipped."""

import pickle
from datetime import timedelta

import pytest
from babel.messages import Catalog

from parlour import Text
from parlour.engine import working_games
from parlour.languages import updating
from parlour.languages.catalogues import SITES_FOLDER, BadCatalogue, Catalogue, files_in, read
from parlour.languages.extracting import Found
from parlour.languages.placeholders import Unfit, fitted
from parlour.languages.readers import Languages, locale_folder
from tests.languages.made_up import all_words


@pytest.mark.parametrize(
    ("original", "translation"),
    [
        *(("{n} cards", x) for x in ("{m}", "Karten", "{n.real}", "{n[0]}", "{n!r}", "{n:>99999}")),
        *(("{n} cards", x) for x in ("{n:{n}}", "{n} {", "{n} {0}", "{n} %(n)s")),
        *(("%(n)s cards", x) for x in ("%(n)99999s", "%(n)r", "%(m)s")),
        ("%s of %s", "%s"),
        ("<b>You</b> win", "Du gewinnst"),
        ("<b>You</b> win", "</b>Du<b> gewinnst"),
    ],
)
def test_a_translation_that_does_not_fit_is_refused(original, translation):
    with pytest.raises(Unfit):
        fitted(translation, [original])


def test_a_translation_takes_the_originals_formats_and_may_have_a_percent_sign():
    assert fitted("100%ig: {n}", ["{n:,} in all"]) == "100%ig: {n:,}"
    assert fitted("eine Karte", ["a card", "{n} cards"]) == "eine Karte"


def test_a_text_is_its_original_words_and_keeps_its_values():
    text = Text("{{{a}}} {b:,} in {c}", a=[1, "x", Text("y")], b=1234, c=timedelta(seconds=3660))
    assert text == "{1, x and y} 1,234 in 1 hour and 1 minute"
    assert pickle.loads(pickle.dumps(text)).values == text.values
    for message in ("{card.name}", "{other}"):
        with pytest.raises(ValueError, match=r"card\.name|other"):
            Text(message, card=1)


@pytest.mark.parametrize(
    ("chosen", "header", "language"),
    [
        (None, None, "es"),
        (None, "*", "es"),
        (None, "fr-CH, fr;q=0.9, DE;q=0.7, en;q=0.8", "en"),
        (None, "de;q=0, ja, ;;q=x", "es"),
        ("de", "en", "de"),
        ("../x", "de-AT", "de"),
    ],
)
def test_a_reader_gets_their_choice_else_their_browsers_else_the_sites(chosen, header, language):
    assert Languages([], "es").reader(chosen, header).language == language


def test_plurals_lists_numbers_and_times_follow_the_language(tmp_path):
    catalog = Catalog("pl")
    catalog.add(("{n} card", "{n} cards"), ("{n} karta", "{n} karty", "{n} kart"))
    updating.write(catalog, tmp_path / "pl/LC_MESSAGES/parlour.po")
    polish = Languages([], hosts_own=tmp_path).named("pl")
    cards = [Text.plural("{n} card", "{n} cards", n) for n in (1, 22, 5)]
    assert polish.say(Text("{all}", all=cards)) == "1 karta, 22 karty i 5 kart"
    assert polish.say(Text("{x:,} {t}", x=1234.5, t=timedelta(hours=2))) == "1\xa0234,5 2 godziny"


def test_a_catalogue_says_which_counts_each_form_of_a_plural_is_for(tmp_path):
    path, words = tmp_path / "locale/pl/LC_MESSAGES/messages.po", {Found(("A", "As")): ["a.py"]}
    for old in (None, path):
        updating.write(updating.updated(words, old, "pl", "game"), path)
    assert read(path, "pl")["A"].auto_comments == [
        "msgstr[0] is for counts like 1",
        "msgstr[1] is for counts like 2, 3, 4",
        "msgstr[2] is for counts like 0, 5, 6",
    ]


def test_an_update_keeps_what_is_translated_even_while_it_is_not_used(tmp_path):
    path, both = tmp_path / "locale/de/LC_MESSAGES/messages.po", {Found("A"): ["a.py"]}
    catalog = updating.updated(both | {Found("B"): ["a.py"]}, None, "de", "game")
    catalog["A"].string, catalog["B"].string = "Ä", "ß"
    catalog["B"].user_comments = ["Ask Ada."]
    updating.write(catalog, path)
    for words in (both, both | {Found("B"): ["b.js"]}):
        updating.write(updating.updated(words, path, "de", "game"), path)
    assert read(path, "de")["B"].user_comments == ["Ask Ada."]
    # As Notepad saves it.
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    catalogue = Catalogue(path, "de")
    assert [catalogue.get(each, None, 1, None) for each in "AB"] == ["Ä", "ß"]
    assert catalogue.for_scripts == [("B", None)]
    path.write_bytes(path.read_bytes().replace(b"\r\n", b"\r"))
    assert Catalogue(path, "de").get("A", None, 1, None) == "Ä"
    path.write_text('msgid "A"\nmsgstring "x"')
    with pytest.raises(BadCatalogue, match=r"messages\.po"):
        Catalogue(path, "de")


@pytest.mark.slow
@pytest.mark.parametrize("name", ["parlour", *working_games()])
def test_the_shipped_catalogues_are_whole_and_up_to_date(name):
    game = working_games().get(name)
    words = all_words()[name]
    files = files_in(locale_folder(game) if game else SITES_FOLDER)
    assert [*files] == ["de", "es"]
    for language, path in files.items():
        catalogue, missing = Catalogue(path, language), []
        for found, names in words.items():
            one, many = (found.message, None) if isinstance(found.message, str) else found.message
            is_for_a_script = any(each.endswith(".js") for each in names)
            if not all(catalogue.get(one, many, n, found.context) for n in (1, 2)) or (
                is_for_a_script and one not in dict(catalogue.for_scripts)
            ):
                missing.append(one)
        assert (missing, catalogue.faults) == ([], []), f"Run: parlour translate {name} {language}"
        assert "translated by a language model" in path.read_text()


def test_an_untranslated_sentence_keeps_its_direction_among_right_to_left_words(tmp_path):
    catalog = Catalog("ar")
    catalog.add("Yes", "نعم")
    updating.write(catalog, tmp_path / "ar/LC_MESSAGES/parlour.po")
    languages = Languages([], hosts_own=tmp_path)
    assert languages.named("ar").say(Text("Bid {n}.", n=2)) == "\u2068Bid 2.\u2069"
    assert languages.named("de").say(Text("Bid {n}.", n=2)) == "Bid 2."
