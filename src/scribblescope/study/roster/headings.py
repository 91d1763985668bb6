"""What a heading means, in English, Spanish, Portuguese and French."""

import re
from typing import Literal

from scribblescope.core.alphabet import plain_letters
from scribblescope.tables.children import WHO

Role = Literal[
    "code",
    "name",
    "first_name",
    "last_name",
    "birth_date",
    "age_years",
    "age_months",
    "group_name",
    "round",
    "date",
    "own",
    "skip",
]
Meaning = Role | Literal["who", "age", "serial", "file", "task", "device"]
"""`who` is a code or a name, and `age` is in years or months, as the cells will show."""

_LINK = "(?:of|the|in|at|s|d|l|del?|des|d[ao]s?|du|la|le|em|en){0,3}"
WHO_WORDS = f"(?:{'|'.join(dict.fromkeys(map(plain_letters, WHO)))}|alumn[ao]a?|alun[ao]a?|nina)s?"
_NUMBER = "(?:number|num|numero|nro|no|nr|n)"
_BIRTH = "(?:birth|nacimiento|nascimento|naissance|nac|nasc|naiss)"
_DATE = "(?:date|fecha|data)"
_AGE = "(?:age|edad|idade)"
_TEST = "(?:test|testing|visit|session|assessment|drawing|prueba|evaluacion|teste|avaliacao)"
ROUND_WORDS = (
    "(?:round|wave|session|ses|visit|timepoint|occasion|ronda|sesion|visita|ola|rodada|sessao|onda"
    "|vague|seance|visite|passation)"
)
_GROUP = (
    "(?:group|class|classroom|form|homeroom|clase|grupo|aula|curso|salon|turma|sala|classe|groupe)"
)
_GRADE = "(?:grade|grado|serie|niveau|section|seccion|division|cohort|room)"
_SURNAME = "(?:apellidos?|sobrenome|apelidos?)"

# The most telling come first. Each may have "of the pupil" and the like before or after it.
_PATTERNS: tuple[tuple[Meaning, str], ...] = (
    (
        "code",
        f"(?:code|codigo|cod){_LINK}{WHO_WORDS}|{WHO_WORDS}{_LINK}(?:code|codigo)|code|codigo|cod",
    ),
    ("code", f"(?:id|{_NUMBER}){_LINK}{WHO_WORDS}|{WHO_WORDS}{_LINK}(?:id|{_NUMBER})"),
    ("code", "id|identifier|identifiant|identificador|pid|subj|subjid|sub|upn|ine|nia|ra"),
    (
        "code",
        f"(?:{_NUMBER}{_LINK})?(?:admission|adm|registration|reg|enroll?ment|matricula|matricule"
        f"|expediente|processo|inscricao|record)(?:id|{_NUMBER})?",
    ),
    (
        "name",
        "fullname|namesurname|firstandlastname|lastnamefirstname|nomcomplet|nom(?:et)?prenoms?"
        f"|prenoms?(?:et)?nom|nom(?:br)?ecompleto|nom(?:br)?es?[ye]?{_SURNAME}"
        f"|{_SURNAME}[ye]?nom(?:br)?es?",
    ),
    ("name", "names?|noms?|nombres?|nomes?"),
    (
        "first_name",
        "(?:legal)?(?:first|given|fore|christian)names?|first|prenoms?|primernombre|nombredepila"
        "|primeironome|nomeproprio|prenome",
    ),
    (
        "last_name",
        "(?:legal)?(?:last|sur|family)names?|last|nomdefamille|ultimonome"
        f"|(?:primer|segundo)?{_SURNAME}(?:[12]|paterno|materno)?",
    ),
    (
        "birth_date",
        f"(?:{_DATE}|f|dt)?{_LINK}{_BIRTH}(?:date|day)?|dob|ddn|dn|born|nee?le|nacid[oa]el",
    ),
    ("age_months", f"(?:{_AGE}(?:at{_TEST})?{_LINK})?(?:months?|meses|mois)|{_AGE}(?:m|mos?|mths)"),
    ("age_years", f"(?:{_AGE}(?:at{_TEST})?{_LINK})?(?:years|anos|ans|annees)|{_AGE}(?:y|yrs?)"),
    ("age", f"{_AGE}(?:at{_TEST})?"),
    ("group_name", f"(?:reg|registration|tutor|form)?{_GROUP}(?:name)?"),
    ("group_name", f"{_GRADE}|yeargroup"),
    ("round", f"{ROUND_WORDS}(?:id|name|{_NUMBER})?"),
    ("date", f"{_TEST}?date|{_DATE}{_LINK}{_TEST}?|datetested|tested"),
    ("who", WHO_WORDS),
    ("serial", f"(?:s|sr|sl|serial|roll)?{_NUMBER}(?:{_LINK}(?:lista|chamada|ordem|ordre))?|roll"),
    ("file", "file(?:name|path)?|path|image|picture|fichier|archivo|arquivo|ficheiro"),
    ("device", "device|dispositivo|appareil"),
    ("task", "task(?:id|name)?|prompt|tarea|tarefa|tache"),
)
_COMPILED = [
    (meaning, re.compile(f"(?:{WHO_WORDS}{_LINK})?(?:{pattern})(?:{_LINK}{WHO_WORDS})?"))
    for meaning, pattern in _PATTERNS
]
_BRACKETS = re.compile(r"[(\[].*?[)\]]")
_GROUP_LINE = re.compile(
    rf"(?:{_GROUP}|{_GRADE}|year|primary|nivel)\b(?!.*\b(?:list|roster|register)).*"
    r"|(?:reception|nursery|kindergarten|cp|ce[12]|cm[12]|[pmg]s)(?:\W.*)?"
    r"|\d{1,2} ?(?:o|a|°|st|nd|rd|th|e|eme|er|ere)?\W? ?"
    r"(?:[a-h]|(?:ano|annee|grado|grade|serie|primaria|de)\b.*)"
)
_TOTAL_LINE = re.compile(
    rf"(?:grand |sub-?)?tot(?:al|als|ales|ais|aux)\b.*|n ?[:=] ?\d+|(?:sum|count|mean|average|media"
    rf"|moyenne|effectif|promedio|sd)(?:[ :=]+\d*)?|\d+ {WHO_WORDS}(?:ren)?"
)
_ROUND_NUMBER = re.compile(rf"(?:{ROUND_WORDS}|time|tp|[stvw])?[-_ .]?0*(\d{{1,2}})")


def read_heading(heading: str) -> tuple[int, Meaning] | None:
    """Give what a column holds, after a rank that is lower for a more telling heading.

    >>> read_heading("Nome do aluno")[1], read_heading("Âge (en mois)")[1], read_heading("Sex")
    ('name', 'age_months', None)
    """
    for words in (heading[:80], _BRACKETS.sub("", heading[:80])):
        key = "".join(filter(str.isalnum, plain_letters(words))) or words.replace("#", "no")
        for rank, (meaning, pattern) in enumerate(_COMPILED):
            if pattern.fullmatch(key):
                return rank, meaning
    return None


def names_group(cell: str) -> bool:
    """Whether text such as "Class 1A" or "2º ano" names a class."""
    return bool(_GROUP_LINE.fullmatch(plain_letters(cell)))


def names_total(cell: str) -> bool:
    return bool(_TOTAL_LINE.fullmatch(plain_letters(cell)))


def round_number(name: str) -> int | None:
    """Give 2 for "2", "t2", "ses-02" or "Wave 2", and None for a name such as "May"."""
    found = _ROUND_NUMBER.fullmatch(plain_letters(name))
    return int(found[1]) if found else None
