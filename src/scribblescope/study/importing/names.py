"""What folders' and files' names say: N07.csv, N07/t2/free.svc or sub-07_ses-2_task-free.csv."""

import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field

from scribblescope.core.alphabet import plain_letters
from scribblescope.study.importing.labels import stem_of
from scribblescope.study.importing.people import People
from scribblescope.study.importing.sources import Parts
from scribblescope.study.records.fields import one_line
from scribblescope.study.roster.headings import ROUND_WORDS, WHO_WORDS

_LONGEST_RUN = 5  # words in a name or a code
_WORD = re.compile(r"[^\W_]+")
_EDGE, _END = r"(?<![^\W_])", r"(?![^\W_])"
_DATE = re.compile(rf"{_EDGE}((?:19|20)\d\d)[-_.]?(0[1-9]|1[0-2])[-_.]?([0-3]\d){_END}")
_CHILD = re.compile(rf"(?i){_EDGE}(?:sub-([^\W_]+)|(?:sub|subj|id|{WHO_WORDS})[-_ ]?(\d+)){_END}")
_TASK = re.compile(rf"(?i){_EDGE}task-([^\W_]+)")
_ROUND = re.compile(
    rf"(?i){_EDGE}(?:ses-([^\W_]+)|(?:{ROUND_WORDS}|time|tp)[-_ ]?\d\d?|(?:pre|post)(?:-?test)?"
    rf"|baseline|follow-?up\d?|retest){_END}"
)
_SHORT_ROUND = re.compile(r"(?i)[tw]\d\d?")
# These count or describe files, so the number beside one is no child's.
_GENERIC = (
    "img|image|dsc[nf]?|pxl|scan|photo|foto|picture|pic|page|file|drawing|dibujo|desenho|dessin"
    "|trial|run|rep|take|attempt|data|raw|ink|export|recording|screenshot|site|group|class"
    "|batch|year|study|lab|task|sheet|part"
)
_COUNTER = re.compile(rf"(?i){_EDGE}(?:{_GENERIC})s?(?:[-_ ]?\d+)*{_END}|\(\d+\)|(?<= )copy\b")
_NUMBERED_TASK = re.compile(rf"(?i){_EDGE}task[_ ]?\d+{_END}")
_CODE = re.compile(r"[^\W\d_]{1,8}-?\d+[^\W_]{0,6}")
_WORDY = re.compile(r"[^\W\d_]{5}")  # spiral2 is a code only for want of a likelier one
_YEAR = re.compile(r"(19|20)\d\d")


@dataclass
class Named:
    """`children` are those that fit. `written` is a code that the path gives but no child has.

    `folder` is one above the child's own, which may be a task, or may be a school.
    """

    children: list[str] = field(default_factory=list)
    written: str | None = None
    round: str | None = None
    task: str | None = None
    date: str | None = None
    folder: str | None = None


def read_names(
    parts: Parts, above: Parts, people: People, is_round: Callable[[str], bool]
) -> Named:
    """Read a path, in which each word serves once.

    >>> read_names(("lab", "sub-07_ses-2_task-free.csv"), (), People(), lambda name: False)
    Named(children=[], written='07', round='2', task='free', date=None, folder=None)
    """
    named = _Reader(parts, people, is_round).read()
    if not (named.children or named.written) and above:
        wider = _Reader((*above, *parts), people, is_round).read()
        if wider.children and not wider.children[0].isdecimal():
            return wider
    return named


class _Reader:
    """What has been understood is blanked out of `_names`, so that positions stay."""

    def __init__(self, parts: Parts, people: People, is_round: Callable[[str], bool]) -> None:
        self._names = [
            *map(one_line, (*parts[:-1], stem_of(parts[-1])))
        ]  # a Mac splits accents off
        self._people, self._is_round = people, is_round
        self._named = Named()
        self._level = len(parts) - 1  # of the name in which the child was found

    def read(self) -> Named:
        named = self._named
        self._find_children(whole=True)
        if found := self._take(_TASK) or self._take(_NUMBERED_TASK):
            named.task = found[-1][1][found[-1][1].lastindex or 0]
        if found := self._take(_DATE):
            named.date = "-".join(found[-1][1].groups())
        if found := self._take(_ROUND):
            named.round = found[-1][1][1] or found[-1][1][0]
        self._find_marked_children()
        self._take(_COUNTER)
        self._find_round(short=False)
        self._find_children(whole=False)
        self._find_round(short=True)
        if not (named.children or named.written):
            self._find_new_code()
        self._find_numbered_round()
        left = [" ".join(w for w in _WORD.findall(n) if not w.isdecimal()) for n in self._names]
        named.task = named.task or next(filter(None, left[: self._level - 1 : -1]), None)
        named.folder = next(filter(None, left[1 : self._level][::-1]), None)
        named.children = list(dict.fromkeys(named.children))
        return named

    def _take(self, pattern: re.Pattern[str]) -> list[tuple[int, re.Match[str]]]:
        found = [(at, m) for at, name in enumerate(self._names) for m in pattern.finditer(name)]
        for at, match in found:
            self._blank(at, *match.span())
        return found

    def _blank(self, at: int, start: int, end: int) -> None:
        name = self._names[at]
        self._names[at] = f"{name[:start]}{'/' * (end - start)}{name[end:]}"

    def _runs(self, levels: Collection[int]) -> Iterator[tuple[int, int, int]]:
        """Yield the spans of neighbouring words that are not blanked yet, the longest first."""
        for at in levels:
            words = [word.span() for word in _WORD.finditer(self._names[at])]
            for length in range(min(len(words), _LONGEST_RUN), 0, -1):
                for (start, _), (_, end) in zip(words, words[length - 1 :], strict=False):
                    if "/" not in self._names[at][start:end]:
                        yield at, start, end

    def _note_children(self, at: int, codes: list[str]) -> None:
        self._level = min(self._level, max(at, 1)) if self._named.children else max(at, 1)
        self._named.children += codes

    def _find_marked_children(self) -> None:
        for at, match in self._take(_CHILD):
            code = match[1] or match[2]
            self._note_children(at, found := self._people.find(match[0]) or self._people.find(code))
            if not found:
                self._named.written = code if match[1] else match[0]

    def _find_children(self, *, whole: bool) -> None:
        """A whole name that is a child's own code comes first, whatever else it looks like."""
        for at, start, end in self._runs(range(len(self._names))):
            words = self._names[at][start:end]
            long = words.isdecimal() and len(words) > 5 and start == 0  # though it may look a date
            if whole and not long and (words != self._names[at] or words.isdecimal()):
                continue
            if _is_in_longer_name(self._names[at], start, end):
                continue
            if words[0].isdecimal() and not self._may_be_number(at, start, words):
                continue
            if _SHORT_ROUND.fullmatch(words) and self._named.children:
                continue
            if found := self._people.find(words):
                self._note_children(at, found)
                self._blank(at, start, end)

    def _may_be_number(self, at: int, start: int, words: str) -> bool:
        """A bare number is no child's after a code, or after a number that is nobody's."""
        if not words.isdecimal():
            return True
        if any(not code.isdecimal() for code in self._named.children) or self._named.written:
            return False
        earlier = _WORD.findall(" ".join([*self._names[1:at], self._names[at][:start]]))
        return not any(re.search(r"\d", word) and not _is_time(word) for word in earlier)

    def _find_round(self, *, short: bool) -> None:
        for at, start, end in self._runs(range(len(self._names))[::-1]):
            words = self._names[at][start:end]
            if self._named.round or words.isdecimal():
                continue
            is_short = bool(_SHORT_ROUND.fullmatch(words))
            if is_short if short else self._is_round(words) and not is_short:
                self._named.round = words
                self._blank(at, start, end)

    def _find_numbered_round(self) -> None:
        """As in N07/2/free.csv, or N07/v2/free.csv."""
        for at in range(self._level + 1, len(self._names) - 1):
            name = self._names[at]
            if not self._named.round and re.fullmatch(r"(?i)v?\d\d?", name):
                self._named.round, self._names[at] = name, ""

    def _find_new_code(self) -> None:
        """Take the one word that looks like a code, or else the one number that begins a name."""
        levels = range(1, len(self._names))
        coded = [(at, m) for at in levels for m in _find_words(_CODE, self._names[at])]
        coded = [entry for entry in coded if not _WORDY.match(entry[1][0])] or coded
        numbers = [
            (at, match)
            for at in levels
            if (match := _WORD.match(self._names[at])) and match[0].isdecimal()
            if not _is_time(match[0])
        ]
        found = coded or numbers
        for at, match in found:
            if len({plain_letters(other[0]) for _, other in found}) == 1:
                self._level = min(self._level, at) if self._named.written else at
                self._named.written = match[0]
                self._blank(at, *match.span())


def _is_in_longer_name(name: str, start: int, end: int) -> bool:
    """Ana Paz Lima is not Ana Paz."""
    beside = re.findall(r"([^\W\d_]+)[- ]$", name[:start])
    beside += re.findall(r"^[- ]([^\W\d_]+)(?![^\W_])", name[end:])
    return not re.search(r"\d", name[start:end]) and any(word[0].isupper() for word in beside)


def _is_time(word: str) -> bool:
    return bool(_YEAR.fullmatch(word) or _SHORT_ROUND.fullmatch(word))


def _find_words(pattern: re.Pattern[str], name: str) -> Iterator[re.Match[str]]:
    return re.finditer(f"{_EDGE}{pattern.pattern}{_END}", name)
