"""How a table says which child a row is about: the usual headings, and when two cells agree.

Headings are in the form that `column_key` gives, the most telling first.
"""

import unicodedata

WHO = (
    *("child", "participant", "subject", "pupil", "student", "kid", "writer", "user", "learner"),
    *("enfant", "élève", "eleve", "sujet", "niño", "nino", "alumno", "estudiante", "sujeto"),
    *("criança", "crianca", "aluno", "estudante", "sujeito", "participante"),
)

CODE_HEADINGS = (
    *(f"{who}code" for who in WHO),
    "code",
    *(f"{who}{word}" for word in ("id", "number", "no", "nr") for who in WHO),
    *(f"{word}{who}" for word in ("id", "code", "código", "codigo") for who in WHO),
    *("id", "identifier", "participant", "subject", "subj", "pid", "matrícula", "matricula"),
)
NAME_HEADINGS = (
    *(f"{who}{s}name" for who in WHO for s in ("", "s")),
    *("fullname", "name"),
    *WHO,
)
FIRST_NAME_HEADINGS = ("firstname", "givenname", "forename", "first")
LAST_NAME_HEADINGS = ("lastname", "surname", "familyname", "last")

VAGUE_HEADINGS = ("code", "name", "id", "identifier")
"""In a roster these can only mean the child. Beside ink or labels they may mean something else."""

CHILD_HEADINGS = (
    *(key for key in dict.fromkeys(CODE_HEADINGS + NAME_HEADINGS) if key not in VAGUE_HEADINGS),
    *VAGUE_HEADINGS,
)
"""For a table that needs one column to tell children apart, by code or by name."""


def fold_name(text: str) -> str:
    """Give the form in which two spellings of one name or code are equal.

    Letter case, Unicode forms, invisible characters and runs of spaces make no difference.
    Accents and leading zeros do.

    >>> fold_name(" ZOE\u0308  Smith") == fold_name("Zoë Smith")
    True
    """
    if not text.isascii():
        text = "".join(char for char in text if unicodedata.category(char) != "Cf")
        text = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", text).casefold())
    return " ".join(text.lower().split())
