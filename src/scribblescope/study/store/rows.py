"""The records that a study gives out, each with the columns of the table or view behind it.

Days are ISO text, flags are 0 or 1, and None is a value that is not known. `Study.select` checks
that a query gives a record's every key, and the type checker that no other key is read.
"""

from typing import Literal, NotRequired, TypedDict

from scribblescope.core.tasks import RatedTask
from scribblescope.ink.model import Units


class ChildRow(TypedDict):
    id: int
    code: str
    name: str | None
    birth_date: str | None
    group_name: str | None
    mark: str


class ListedChild(ChildRow):
    """`given_months` is the first age that a list gave them."""

    given_months: int | None
    given_in_years: int | None
    drawings: int
    last_visit: str | None


class RoundRow(TypedDict):
    """`position` is 1 for the earliest round. One that is `free_only` is no test."""

    id: int
    name: str
    date: str | None
    position: int
    automatic: int
    free_only: int


class ListedRound(RoundRow):
    children: int
    drawings: int


class EnrolledChild(ChildRow):
    """A child in one round, with the group that they were in then."""

    round_id: int
    attendance: Literal["absent", "opted_out"] | None


class Setup(TypedDict):
    task: str | None
    device: str | None
    screen_width_mm: float | None
    screen_height_mm: float | None


class _Occasion(Setup):
    """Who drew, when and how. A page that is not matched yet has no child.

    `group_name` is the child's group in that round. An undated visit may have no round.
    """

    child_id: int | None
    code: str | None
    name: str | None
    birth_date: str | None
    group_name: str | None
    date: str | None
    age_months: int | None
    age_in_years: int  # only whole years are known, and `age_months` is the middle of that year
    hand: str | None
    round_id: int | None
    round_name: str | None
    attendance: Literal["absent", "opted_out"] | None


class VisitRow(_Occasion):
    id: int


class StoredDrawing(TypedDict):
    """A row of `drawings`, which is all that a recorder needs and is quick to read."""

    id: int
    uid: str
    visit_id: int
    kind: Literal["recorded", "collected", "imported", "picture"]
    on_paper: int
    excluded: str | None
    circumstance: str | None
    source_name: str | None
    source_part: str | None
    units: Units | None
    width: float | None
    height: float | None
    screen_diagonal_px: float | None
    clock_origin: float | None
    scoring: Literal["waiting", "done", "failed"] | None
    staging: Literal["waiting", "done", "failed"] | None  # None unless it is a free drawing
    free_picture: int  # it is in no test, as ink that has a stage still is
    scoring_error: str | None  # why either failed
    rotation: int | None
    crop: str | None
    twin_id: int | None
    revision: int


class DrawingRow(StoredDrawing, _Occasion):
    """A drawing with its child, the model's latest answer and the review that counts.

    `counts` marks the child's one scored attempt in the round, or the one chosen from several.
    """

    counts: int
    strokes: int
    blank: int
    model_score_id: int | None
    model_status: str | None
    model_reason: str | None
    model_score: int | None
    score_low: int | None
    score_high: int | None
    review_id: int | None
    reviewed_score: int | None
    figure_class: str | None
    items_checked: int | None  # None for a review by 0.1.0, which kept no count
    reviewer: str | None
    settled: int | None
    model_staging_id: int | None
    stage_status: str | None  # the model's, as are the next four
    stage_reason: str | None
    model_stage: int | None
    stage_confidence: float | None
    placement: str | None  # JSON
    stage_review_id: int | None
    stage: int | None  # a person's, or else the model's; 0 is no drawing
    stage_kinds: str | None  # JSON, from the same answer
    stage_reviewer: str | None
    stage_settled: int | None


class PhotoRow(TypedDict):
    taken: str | None
    camera: str | None


class BareStroke(TypedDict):
    number: int
    left_out: str | None
    reason: str | None
    class_id: int | None
    unsure: int


class StrokeRow(TypedDict):
    """A stroke with the label that counts, and then its fields in the recording format."""

    stroke_id: int
    number: int
    left_out: str | None
    reason: str | None
    label_id: int | None
    class_id: int | None
    unsure: int
    author_kind: str | None
    author: str | None
    confidence: float | None
    second_class_id: int | None
    second_confidence: float | None
    id: str
    x: list[float]
    y: list[float]
    t: NotRequired[list[float]]
    pressure: NotRequired[list[float]]
    tilt_x: NotRequired[list[float]]
    tilt_y: NotRequired[list[float]]
    span: NotRequired[list[float]]
    pointer: NotRequired[str]
    colour: NotRequired[str]
    brush_size: NotRequired[float]
    cancelled: NotRequired[bool]
    prompt: NotRequired[int]
    file_number: NotRequired[int]


class _Answer(TypedDict):
    id: int
    author_id: int
    author_kind: str
    author: str
    blind: int
    software: str | None
    created_at: str


class LabelRow(_Answer):
    stroke_id: int
    class_id: int | None
    unsure: int
    confidence: float | None
    second_class_id: int | None
    second_confidence: float | None


class NumberedLabel(LabelRow):
    """A label with its stroke's number, and whether it is the one that counts."""

    number: int
    counts: int


class ScoreRow(_Answer):
    drawing_id: int
    status: str
    outdated: int
    figure_class: str | None
    score: int | None
    score_low: int | None
    score_high: int | None
    reason: str | None
    items: str  # JSON
    asked: str | None
    items_checked: int | None


class StagingRow(_Answer):
    """`stage` is 0 for no drawing, and None for a rater's unsure."""

    drawing_id: int
    status: str
    outdated: int
    stage: int | None
    confidence: float | None
    reason: str | None
    kinds: str  # JSON


class FollowUpNote(TypedDict):
    id: int
    child_id: int
    note_date: str
    note: str


class ClassCount(TypedDict):
    class_id: int
    strokes: int
    unsure: int


class LabelledStroke(TypedDict):
    drawing_id: int
    number: int
    class_id: int


class TrialEstimate(TypedDict):
    value: float
    low: float | None
    high: float | None


class TrialResult(TypedDict):
    """The share of strokes right, or the mean error in points, beside a trivial `baseline`."""

    cases: int
    children: int
    estimate: TrialEstimate
    baseline: float


class Trial(TypedDict):
    """Whose labels a fine-tuned model learned from, and how it did `against` its forerunner."""

    learned_from: list[int]
    lessons: int
    against: str | None
    before: TrialResult
    after: TrialResult


class ModelRow(TypedDict):
    id: int
    task: RatedTask
    version: str
    digest: str
    pinned: int
    probe: str
    trial: Trial | None  # None for a shipped model
    created_at: str
