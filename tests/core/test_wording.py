from datetime import date

import numpy as np
import pytest

from scribblescope.core import wording
from scribblescope.core.alphabet import alphabetical, plain_letters
from scribblescope.core.languages import choose_language, current_language, speaking
from scribblescope.core.parallel import map_in_threads
from scribblescope.core.translations import Translations
from scribblescope.core.wording import say, text
from scribblescope.figures.goodenough import ITEMS, describe_age


@pytest.mark.parametrize(
    ("accepted", "chosen"),
    [
        ("es-419,es;q=0.9,en;q=0.8", "es"),
        ("de-CH, pt-PT;q=0.8, en;q=0.5", "pt"),
        ("en;q=0.4, FR-ca;q=0.6", "fr"),
        ("en-GB,fr;q=0.9", "en"),
        ("fr;q=0, de", "en"),
        ("fr;q=much,*,,../es", "en"),
        ("", "en"),
    ],
)
def test_the_browsers_best_wish_on_offer_is_chosen(accepted, chosen):
    assert choose_language(accepted) == chosen


def test_a_language_lasts_for_its_block_and_reaches_its_threads():
    with speaking("fr"):
        with speaking("xx"), speaking(""):
            assert list(map_in_threads(lambda _: say(ITEMS[0].name), range(2))) == ["Tête"] * 2
        with speaking("es"):
            assert say(ITEMS[0].name) == "Cabeza"
        assert current_language() == "fr"
    assert say(ITEMS[0].name) == "Head"


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        ("en", "3 May 2027|May 2027|12,345.7|67%|1 y 6 m|13 y or above|A, B and C"),
        ("es", "3 may 2027|mayo de 2027|12.345,7|67 %|1 año 6 meses|13 años o más|A, B y C"),
        ("pt", "3 mai. 2027|maio de 2027|12.345,7|67%|1 ano 6 meses|13 anos ou mais|A, B e C"),
        ("fr", "3 mai 2027|mai 2027|12 345,7|67 %|1 an 6 mois|13 ans ou plus|A, B et C"),
    ],
)
def test_dates_numbers_ages_and_lists_suit_the_language(language, expected):
    with speaking(language):
        spelt = [
            wording.spell_day("2027-05-03"),
            wording.spell_month(date(2027, 5, 3)),
            wording.spell_number(12345.67, ",.1f"),
            wording.spell_percent(2 / 3),
            wording.spell_age(18),
            describe_age(45),
            wording.spell_list("ABC"),
        ]
    assert "|".join(spelt).split() == expected.split()


def test_a_sentences_numbers_and_dates_are_localised_and_its_text_is_not():
    fields = {"n": np.int64(25000), "x": 0.5, "day": date(2027, 1, 2), "file": "a.b,{c}%"}
    with speaking("pt"):
        assert say("{n:,} {x} {day} {file}", **fields) == "25.000 0,5 2 jan. 2027 a.b,{c}%"


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        ("en", "0 strokes, 1 stroke, 2 strokes, 101 strokes"),
        ("pt", "0 traços, 1 traço, 2 traços, 101 traços"),
        ("fr", "0 trait, 1 trait, 2 traits, 101 traits"),
    ],
)
def test_plurals_follow_the_languages_rule(language, expected):
    with speaking(language):
        assert ", ".join(text("common.strokes", count=n) for n in (0, 1, 2, 101)) == expected


def test_what_is_untranslated_or_has_changed_stays_english():
    three_forms = Translations({("a.b", "Save"): "Zapisz"}, (2, 0, 1, 1, 1, 2))
    assert three_forms.find("a.b", "Save") == "Zapisz"
    assert three_forms.find("a.b", "Save all") == "Save all"
    forms = three_forms.find("a.c", ("one", "many"))
    assert [three_forms.choose(forms, n) for n in (0, 1, 2, 1.5)] == ["many", "one", "many", "many"]


def test_names_sort_as_a_reader_looks_for_them():
    ordered = ["2B", "10A", "ana", "Elodie", "Élodie", "Emma", "Łukasz", "Muñoz", "Munz", "Øyvind"]
    assert sorted([*ordered[4:], *ordered[:4]], key=alphabetical) == ordered
    with speaking("es"):
        assert sorted(["Muñoz", "Muoz", "Munz"], key=alphabetical) == ["Munz", "Muñoz", "Muoz"]
    assert plain_letters("ZOE\u0308") == plain_letters("Zoë") == "zoe"
