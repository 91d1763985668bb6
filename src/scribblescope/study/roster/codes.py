"""Children who come with no code: knowing them again by name, and making codes for the new ones."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from hashlib import sha256
from itertools import count

from scribblescope.core.alphabet import plain_letters
from scribblescope.core.errors import InputError
from scribblescope.core.wording import text
from scribblescope.study.records.own_columns import read_own_values
from scribblescope.study.roster.reading import Entry
from scribblescope.study.store.database import Study
from scribblescope.study.store.rows import ChildRow

_MOST_NAMESAKES = 100
_LETTERS = "BCDFGHJKLMNPRSTVWXYZ"  # these spell no word, and look like no digit


class NamesakesError(InputError):
    """The study has these names in other groups, and no birth date tells if the children moved."""

    def __init__(self, names: list[str]) -> None:
        super().__init__(text("roster.namesakes", count=len(names), names=", ".join(names[:10])))


def name_key(name: str) -> str:
    """Give the form in which "MÜLLER, Anna" and "Anna Muller" are equal."""
    spaced = "".join(letter if letter.isalnum() else " " for letter in plain_letters(name))
    return " ".join(sorted(spaced.split()))


def match_by_name(
    study: Study, entries: dict[int, Entry], children: list[ChildRow], moved: bool | None
) -> dict[int, ChildRow]:
    """Give the child that each entry is, if any. Nobody is matched twice, and nothing is guessed.

    `moved` says whether a child of the same name in another group is the same one, where no birth
    date settles it.
    """
    name, times = Counter(entry.details.name for entry in entries.values()).most_common(1)[0]
    if times > _MOST_NAMESAKES:  # the column holds no names
        raise InputError(text("roster.which_child", name=name))
    named, values = defaultdict(list), read_own_values(study)
    for child in children:
        named[name_key(child["name"] or "")].append(child)

    def born_alike(entry: Entry, child: ChildRow) -> bool:
        return str(entry.details.birth_date) == child["birth_date"]

    def grouped_alike(entry: Entry, child: ChildRow) -> bool:
        groups = (entry.group_name, child["group_name"])
        return not all(groups) or len({name_key(group or "") for group in groups}) == 1

    def wholly_alike(entry: Entry, child: ChildRow) -> bool:
        held = {name: str(value) for name, value in values.of(child["id"]).items()}
        return grouped_alike(entry, child) and entry.sittings[0].values.items() <= held.items()

    found: dict[int, ChildRow] = {}

    def match(fits: Callable[[Entry, ChildRow], bool]) -> dict[int, list[ChildRow]]:
        """Take the pairs that fit only each other, and give the entries that fit otherwise."""
        taken, suitors = {child["id"] for child in found.values()}, defaultdict(list)
        fitting = {
            at: [
                child
                for child in named[name_key(entry.details.name or "")]
                if child["id"] not in taken and fits(entry, child)
                if born_alike(entry, child)
                or not (entry.details.birth_date and child["birth_date"])
            ]
            for at, entry in entries.items()
            if at not in found
        }
        for at, own in fitting.items():
            for child in own:
                suitors[child["id"]].append(at)
        found.update(
            (at, own[0])
            for at, own in fitting.items()
            if len(own) == 1 and len(suitors[own[0]["id"]]) == 1
        )
        return {at: own for at, own in fitting.items() if own and at not in found}

    match(born_alike)
    match(wholly_alike)
    doubtful, sure = match(grouped_alike), set(found)
    if not doubtful and moved is not False:
        doubtful = match(lambda *_: True)
        if moved is None and (others := [*found.keys() - sure, *doubtful]):
            raise NamesakesError([entries[at].details.name or "" for at in sorted(others)])
    for at in doubtful:
        cause = text("roster.which_child", name=entries[at].details.name)
        raise InputError(cause, entries[at].sheet, entries[at].line)
    return found


def make_codes(study: Study, name: str) -> Iterator[str]:
    """Yield codes such as KM472, for the first that is free to be taken.

    A name always gives the same ones in one study, so an erased child is known again by code. They
    are no running numbers, which would match files called 1.jpg and 2.jpg.
    """
    for attempt in count():
        digest = sha256(f"{study.uid} {name_key(name)} {attempt}".encode()).digest()
        letters = "".join(_LETTERS[byte % len(_LETTERS)] for byte in digest[:2])
        yield f"{letters}{int.from_bytes(digest[2:6]) % 900 + 100}"
