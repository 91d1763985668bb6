"""Goodenough's Draw-a-Man scale (1926): the one table of its items, and what a score means."""

# ruff: noqa: E501  (one item a line)

from collections.abc import Collection
from dataclasses import dataclass

from scribblescope.core.wording import spell_age, text


@dataclass(frozen=True, slots=True)
class Item:
    """One point of the scale. It can pass only if every item in `needs` does."""

    code: str
    name: str
    description: str
    needs: tuple[str, ...] = ()


# An item comes after all that it needs.
ITEMS: tuple[Item, ...] = (
    Item("1", "Head", "A line encloses the head. A face with no outline is not enough."),
    Item("2", "Legs", "Two legs are drawn; in a side view one is enough."),
    Item("3", "Arms", "Arms are drawn. Fingers with no arm do not count."),
    Item("4a", "Trunk", "A shape or a line stands for the body. Legs straight from the head do not count."),
    Item("4b", "Long trunk", "The body's length exceeds its width. A single line counts.", ("4a",)),
    Item("4c", "Shoulders", "The body widens sharply, in a curve, under the neck. A simple oval or box does not count.", ("4a",)),
    Item("5a", "Limbs attached", "Every arm and leg touches the body; arms may touch the neck instead.", ("2", "3", "4a")),
    Item("5b", "Arms at the shoulders", "The limbs are attached, with the arms at shoulder level.", ("5a",)),
    Item("6a", "Neck", "A neck can be told from both head and body. A stick figure's spine does not count."),
    Item("6b", "Neck outline", "The neck's sides flow into the head or the body.", ("6a",)),
    Item("7a", "Eyes", "One eye or two."),
    Item("7b", "Nose", "Any mark for a nose."),
    Item("7c", "Mouth", "Any mark for a mouth."),
    Item("7d", "Shaped nose and lips", "Nose and mouth are shapes, not lines or dots, and both lips are drawn.", ("7b", "7c")),
    Item("7e", "Nostrils", "The nose has nostrils.", ("7b",)),
    Item("8a", "Hair", "Any hair."),
    Item("8b", "Full hair", "The hair is more than a fringe round the edge or a scribble, and hides the head's outline.", ("8a",)),
    Item("9a", "Clothing", "Any sign of clothes, such as buttons, a hat or a dress."),
    Item("9b", "Two solid garments", "Two pieces of clothing, with no body showing through them.", ("9a",)),
    Item("9c", "Nothing see-through", "Sleeves and trousers or a skirt are drawn, and nothing shows through any clothing.", ("9a",)),
    Item("9d", "Four garments", "Four clear pieces among hat, shoes, coat, shirt, collar, tie, belt and trousers.", ("9a",)),
    Item("9e", "Whole outfit", "A full costume whose pieces belong together.", ("9a",)),
    Item("10a", "Fingers", "Every visible hand has fingers."),
    Item("10b", "Five fingers", "Every visible hand has exactly five.", ("10a",)),
    Item("10c", "Shaped fingers", "Fingers are outlined, long rather than wide, and spread over half a circle at most.", ("10a",)),
    Item("10d", "Thumb", "The thumb clearly differs from the other fingers.", ("10a",)),
    Item("10e", "Hand", "A palm can be told from both the arm and the fingers."),
    Item("11a", "Arm joint", "An arm bends at an elbow, or hangs down from the shoulder."),
    Item("11b", "Leg joint", "A leg bends at a knee, or the legs come together at the hip."),
    Item("12a", "Head in proportion", "The head covers from a tenth to a half of the body's area.", ("4a",)),
    Item("12b", "Arms in proportion", "The arms match the body's length or exceed it slightly, without reaching the knees."),
    Item("12c", "Legs in proportion", "The legs are once to twice the body's length, and thinner than it."),
    Item("12d", "Feet in proportion", "Legs and feet are outlined. A foot is long rather than high, from a tenth to a third of the leg."),
    Item("12e", "Outlined limbs", "Arms and legs all have width; none is a single line."),
    Item("13", "Heel", "A foot or shoe has a heel."),
    Item("14a", "Steady lines", "Lines are reasonably sure, and meet without wide gaps or long overruns."),
    Item("14b", "Exact lines", "Every line is sure and every join exact. Few drawings pass.", ("14a",)),
    Item("14c", "Shaped head", "The head is drawn with control, as more than a circle or an oval."),
    Item("14d", "Shaped trunk", "The body is drawn with control, as more than an oval or a box.", ("4a",)),
    Item("14e", "Shaped limbs", "Arms and legs have even outlines and do not narrow where they meet the body."),
    Item("14f", "Shaped features", "Eyes, nose and mouth are all shapes, set evenly in the face."),
    Item("15a", "Ears", "Ears are drawn."),
    Item("15b", "Ears in proportion", "The ears are high rather than wide, and about halfway down the head.", ("15a",)),
    Item("16a", "Brows or lashes", "Eyebrows, eyelashes or both."),
    Item("16b", "Pupils", "The eyes are outlined, with a pupil inside.", ("7a",)),
    Item("16c", "Eye shape", "The eyes are wide rather than high.", ("7a",)),
    Item("16d", "Gaze", "In a side view, the pupil is set toward the front.", ("7a",)),
    Item("17a", "Chin and forehead", "The face has clear space above the eyes and under the mouth."),
    Item("17b", "Jutting chin", "The chin stands out apart from the lower lip, usually in a side view."),
    Item("18a", "Side view", "Head, body and feet are all seen from the side, with one mistake at most."),
    Item("18b", "True side view", "A side view with no mistake and nothing showing through.", ("18a",)),
)  # fmt: skip

CODES = tuple(item.code for item in ITEMS)
MAX_SCORE = len(ITEMS)
RETEST_CORRELATION = 0.68  # McCarthy's, the most cautious of those published; known second-hand
TOP_OF_NORMS = 40  # this score and all above it mean "13 or above"

UNREVIEWED_NORMS = "1926 norms, unreviewed"
LIMITS: tuple[str, ...] = (
    "The score counts the details in one drawing. It is not an IQ, a diagnosis or an all-clear.",
    "Drawings follow age well and intelligence poorly. A low score does not show a problem, and "
    "a high score does not rule one out.",
    "The age equivalent comes from children who drew with pencil on paper in 1926. It may be far "
    "off for a child today, and is wrong for a hurried drawing or one made on a screen.",
    "The computer's score is a first reading. A person should check it before it is used.",
)


def age_equivalent_months(score: float) -> int | None:
    """The age at which a score was usual in 1926, or None for 0, which is below the scale."""
    points = min(round(score), TOP_OF_NORMS)
    return 36 + 3 * points if points >= 1 else None


def describe_age(score: float) -> str:
    """The age equivalent of a score in words, such as "5 y 6 m"."""
    months = age_equivalent_months(score)
    if months is None:
        return text("common.age_below")
    if round(score) < TOP_OF_NORMS:
        return spell_age(months)
    return text("common.age_or_above", years=text("common.age_years", count=months // 12))


def keep_consistent(passed: Collection[str]) -> tuple[str, ...]:
    """The codes in `passed` whose needs are all met, in the scale's order."""
    kept: list[str] = []
    for item in ITEMS:
        if item.code in passed and all(need in kept for need in item.needs):
            kept.append(item.code)
    return tuple(kept)
