"""A class that draws in May and again in November, with scores chosen by the test."""

from datetime import date

from tests.study import making as make

MAY, NOVEMBER = date(2024, 5, 10), date(2024, 11, 12)
USUAL = list(range(15, 35))  # 20 scores: median 24.5, standard deviation the root of 35


def enrol(study, size=21, group="2B", born="2017-03-01"):
    details = {"birth_date": born, "group_name": group}
    return [
        make.add_child(study, f"{group}-{n}", name=f"Pupil{n} Surname", **details)
        for n in range(size)
    ]


def draw(study, child, day, score, **review):
    return make.review(study, make.scored_elsewhere(study, child, day=day), score, **review)


def sit(study, children, day, scores):
    return [draw(study, child, day, score) for child, score in zip(children, scores, strict=True)]


def two_tests(study):
    """Give a child who has not drawn yet, and whose 20 classmates scored `USUAL` both times."""
    child, *others = enrol(study)
    for day in (MAY, NOVEMBER):
        sit(study, others, day, USUAL)
    return child
