"""Bring the gettext catalogues up to date with the studio's English, or start a new one.

python translate.py        update every language, and list what a translator has left to do
python translate.py de     the same for one language, which is started if it is new
"""

import sys
from collections.abc import Iterator
from copy import deepcopy
from functools import cache
from pathlib import Path
from string import Formatter

from babel.messages.catalog import Catalog, Message
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import read_po, write_po

from scribblescope.core import languages
from scribblescope.core.translations import load_translations
from scribblescope.core.wording import read_english
from scribblescope.figures.goodenough import ITEMS
from scribblescope.scribbles.kellogg import CLASSES

SOURCE = Path(languages.__file__).parents[1]

# Sections and keys that only exported data and the command line use.
ENGLISH_ONLY = {
    *("methods", "table", "per_drawing", "column", "statistic"),
    *("summary_table", "summary_column", "quantity_note"),
    *("means", "importing.paths_or_undo", "importing.interrupted", "importing.left_out"),
    *("importing.advice", "importing.dry_run", "importing.saved"),
    *("summary.wrote", "summary.bad_where", "summary.not_a_folder"),
    *("serve.running", "serve.lan", "serve.still_joined", "serve.elsewhere", "serve.already"),
    *("serve.bad_address", "export.backup_identifies", "export.onto_other", "export.onto_study"),
    *("export.part", "export.table", "export.wrote", "export.wrote_identifying"),
}

_HEADER = """\
# scribblescope's studio. See docs/contributing.md, which has the glossary.
# Keep each {field} as it is; it may move within its sentence."""


@cache
def collect_english() -> Catalog:
    """Gather all that is to be translated: `wording.toml`, the two scales, and the code's own."""
    english = Catalog()
    for section, entries in read_english().items():
        for name, entry in entries.items():
            key = f"{section}.{name}"
            if not {section, key} & ENGLISH_ONLY:
                for each in entry if isinstance(entry, list) else [entry]:
                    words = (each["one"], each["other"]) if isinstance(each, dict) else each
                    english.add(words, context=key)
    for item in ITEMS:
        for words in (item.name, item.description):
            english.add(words, auto_comments=[f"Goodenough's item {item.code}"])
    for entry in CLASSES:
        for words in (entry.name, entry.description):
            english.add(words, auto_comments=[f"Kellogg's class {entry.id}"])
    files = [("cli/**", "ignore"), ("**.py", "python")]
    calls = {"say": None, "sayable": None}
    for file, _, words, *_ in extract_from_dir(SOURCE, files, keywords=calls):
        english.add(words, locations=[(Path(file).as_posix(), None)])
    return english


def read_catalogue(language: str) -> Catalog:
    path = languages.LOCALE_FOLDER / f"{language}.po"
    if not path.exists():
        return Catalog(language, project="scribblescope", fuzzy=False)
    with path.open("rb") as stream:
        return read_po(stream)


def save_catalogue(language: str, catalogue: Catalog) -> None:
    catalogue.header_comment = _HEADER
    for message in catalogue:
        message.flags.discard("python-format")  # which Babel sees in "95% interval"
    with (languages.LOCALE_FOLDER / f"{language}.po").open("wb") as stream:
        write_po(stream, catalogue, width=0, ignore_obsolete=True, include_previous=True)
    load_translations.cache_clear()


def update(language: str, english: Catalog) -> None:
    """Add what is new and drop what is gone. Where a key's English changed, ask for a new look."""
    catalogue = read_catalogue(language)
    # Babel adopts the new messages themselves, which would carry one language into the next.
    catalogue.update(deepcopy(english), no_fuzzy_matching=True, update_creation_date=False)
    for old in catalogue.obsolete.values():
        for new in catalogue if old.context else ():
            alike = (new.context, new.pluralizable) == (old.context, old.pluralizable)
            if alike and not any(_forms(new.string)):
                new.string, new.previous_id = old.string, _forms(old.id)
                new.flags.add("fuzzy")
                break
    save_catalogue(language, catalogue)


def find_faults(language: str, english: Catalog) -> Iterator[str]:
    """Name each message that is missing, outdated or left over, or whose fields differ."""
    catalogue, plurals = read_catalogue(language), load_translations(language).plurals
    for wanted in filter(_is_message, english):
        found = catalogue.get(wanted.id, wanted.context)
        if found is None or not all(_forms(found.string)):
            yield f"missing: {_name(wanted)}"
        elif found.fuzzy or _forms(found.id) != _forms(wanted.id):
            yield f"outdated: {_name(wanted)}"
        elif not _has_fields(found, plurals):
            yield f"its fields differ: {_name(wanted)}"
    for found in filter(_is_message, catalogue):
        if english.get(found.id, found.context) is None:
            yield f"left over: {_name(found)}"


def _has_fields(message: Message, plurals: tuple[int, ...]) -> bool:
    wanted = _fields(_forms(message.id)[-1])
    for form, words in enumerate(_forms(message.string)):
        allowed = [wanted]
        if message.pluralizable and form == plurals[1]:
            singular = _fields(message.id[0])
            counted = singular | {field for field in wanted if field[0] == "count"}
            # "One child" may stand without its number only if it is not also used for 0 or 21.
            allowed += [counted, singular] if plurals.count(form) == 1 else [counted]
        if _fields(words) not in allowed:
            return False
    return True


def _fields(words: str) -> set[tuple[str, ...]]:
    try:
        return {(name, form) for _, name, form, _ in Formatter().parse(words) if name is not None}
    except ValueError:
        return {("an unmatched brace",)}


def _forms(words: str | tuple[str, ...] | list[str] | None) -> list[str]:
    return list(words) if isinstance(words, tuple | list) else [words or ""]


def _is_message(message: Message) -> bool:
    return bool(message.id)  # and not the file's header


def _name(message: Message) -> str:
    return f"{message.context or 'in the code'} {_forms(message.id)[0][:60]!r}"


def main(chosen: list[str]) -> int:
    faults, english = [], collect_english()
    for language in chosen or languages.list_languages()[1:]:
        update(language, english)
        faults += [f"{language}.po: {fault}" for fault in find_faults(language, english)]
    print(*faults or ["Every message is translated."], sep="\n")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
