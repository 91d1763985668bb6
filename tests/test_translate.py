import pytest
from babel.messages.catalog import Catalog

import translate
from scribblescope.core import languages
from scribblescope.core.translations import load_translations


@pytest.mark.parametrize("language", languages.list_languages()[1:])
def test_every_message_is_translated_with_its_fields(language):
    faults = list(translate.find_faults(language, translate.collect_english()))
    assert not faults, "Run `python translate.py`, then translate these:\n" + "\n".join(faults)


@pytest.fixture
def english(monkeypatch, tmp_path):
    """Three messages, and an empty folder of catalogues."""
    monkeypatch.setattr(languages, "LOCALE_FOLDER", tmp_path)
    english = Catalog()
    english.add("Save", context="common.save")
    english.add("over {limit:,} rows")
    english.add(("One child", "{count} children"), context="children.count")
    yield english
    load_translations.cache_clear()


def write(language, english, *translations):
    translate.update(language, english)
    catalogue = translate.read_catalogue(language)
    for message, words in zip(list(catalogue)[1:], translations, strict=True):
        message.string = words
    translate.save_catalogue(language, catalogue)
    return list(translate.find_faults(language, english))


GERMAN = "Sichern", "über {limit:,} Zeilen", ("Ein Kind", "{count} Kinder")


def test_a_new_language_lacks_everything_until_it_is_translated(english):
    translate.update("de", english)
    assert [fault.split(":")[0] for fault in translate.find_faults("de", english)] == [
        "missing"
    ] * 3
    assert write("de", english, *GERMAN) == []
    assert load_translations("de").find("common.save", "Save") == "Sichern"


@pytest.mark.parametrize("words", ["viele", "{Grenze:,}", "{limit}", "{limit:,} {x}", "{limit:,"])
def test_a_translation_with_other_fields_is_a_fault(english, words):
    assert write("de", english, GERMAN[0], words, GERMAN[2]) == [
        "its fields differ: in the code 'over {limit:,} rows'"
    ]


def test_a_singular_that_also_serves_for_none_needs_its_number(english):
    assert write("hi", english, *GERMAN) == ["its fields differ: children.count 'One child'"]


def test_changed_english_outdates_its_translation_and_keeps_it_for_the_translator(english):
    write("de", english, *GERMAN)
    english.delete("Save", "common.save")
    english.add("Save all", context="common.save")
    assert len(list(translate.find_faults("de", english))) == 2
    translate.update("de", english)
    assert list(translate.find_faults("de", english)) == ["outdated: common.save 'Save all'"]
    assert translate.read_catalogue("de").get("Save all", "common.save").string == "Sichern"
    assert load_translations("de").find("common.save", "Save all") == "Save all"
    translate.update("nl", english)
    assert translate.read_catalogue("nl").get("Save all", "common.save").string == ""
