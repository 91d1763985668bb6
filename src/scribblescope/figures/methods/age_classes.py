"""The age classes of Rakhmanov (2020): the years 4 to 11, alone or merged in pairs.

A class is numbered by its first year. The paper does not say how it rounded scores to years, so
the mapping is this project's: year k holds the four scores from 4(k - 3).
"""

YEARS = range(4, 12)
SCORES_PER_YEAR = 4


def year_of_score(score: float) -> int:
    """The year, under 4 for a score below the classes; scores above them join the top one."""
    return min(int(score // SCORES_PER_YEAR) + 3, YEARS[-1])


def lowest_score(year: int) -> int:
    return SCORES_PER_YEAR * (year - 3)


def class_of_year(year: int, classes: int) -> int:
    return year - year % (len(YEARS) // classes)


def name_class(year: int, classes: int) -> str:
    return f"{year} years" if classes == len(YEARS) else f"{year}-{year + 1} years"
