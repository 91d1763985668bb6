"""Motions whose measures are known from their formulas."""

import re

import numpy as np
import pytest

from scribblescope import Drawing, Stroke, measure_drawing, measure_strokes, read_ink
from scribblescope.ink.movement.measures import COLUMNS

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
SMOOTHNESS = {"speed_peaks_per_s", "normalised_jerk", "spectral_arc_length"}
POWER_LAW = {"power_law_exponent", "power_law_r2"}
SHAPE = {"units", "points", "length_units", "width_units", "height_units"}


def reach(t, seconds=1.0):
    """Minimum jerk, over 300 px."""
    u = np.clip(t / seconds, 0, 1)
    return 300 * (10 * u**3 - 15 * u**4 + 6 * u**5) * np.exp(0.5j)


def ellipse(t):
    """One turn a second, clockwise on a page whose y points down."""
    return 200 * np.cos(2 * np.pi * t) + 100j * np.sin(2 * np.pi * t)


def two_reaches(t):
    return reach(t, 0.6) + reach(t - 1.1, 0.6)


def record(motion, seconds, hz=120, clock="even", start_ms=0):
    t = np.arange(round(seconds * hz) + 1) / hz
    jitter = np.random.default_rng(hz).uniform(-0.4, 0.4, len(t)) / hz
    stamps = {
        "even": t,
        "uneven sampling": t + jitter,
        "late delivery": np.round(t + jitter, 3),
        "one stamp a frame": np.floor(t * 60 + 1e-6) / 60,
    }[clock]
    path = motion(stamps if clock == "uneven sampling" else t)
    return Stroke(path.real, path.imag, t=1000 * stamps + start_ms)


def measure(stroke):
    return measure_strokes(Drawing([stroke], units="px"))[0]


def known(row):
    return {name for name, value in row.items() if value is not None}


@pytest.fixture(params=["even", "uneven sampling", "late delivery", "one stamp a frame"])
def clock(request):
    return request.param


@pytest.mark.parametrize("hz", [60, 240])
def test_minimum_jerk(hz, clock):
    row = measure(record(reach, 1, hz, clock, start_ms=1.7e12))
    assert row["length_units"] == pytest.approx(300, rel=1e-3)
    assert row["duration_ms"] == pytest.approx(1000, abs=14)
    assert row["mean_speed_units_per_s"] == pytest.approx(300, rel=0.015)
    assert row["peak_speed_units_per_s"] == pytest.approx(1.875 * 300, rel=0.01)
    assert row["speed_peaks_per_s"] == pytest.approx(1, rel=0.015)
    assert row["normalised_jerk"] == pytest.approx(np.sqrt(360), rel=0.1)
    assert row["spectral_arc_length"] == pytest.approx(-1.40, abs=0.02)
    assert (row["pauses"], row["pause_ms"], row["turning_deg"]) == (0, 0, 0)
    assert not known(row) & {*POWER_LAW, "turning_direction"}


@pytest.mark.parametrize("hz", [60, 240])
def test_an_ellipse_at_constant_angular_speed(hz, clock):
    row = measure(record(ellipse, 3, hz, clock))
    assert row["power_law_exponent"] == pytest.approx(2 / 3, abs=0.005)
    assert row["power_law_r2"] > 0.99
    assert row["peak_speed_units_per_s"] == pytest.approx(400 * np.pi, rel=0.01)
    assert row["mean_speed_units_per_s"] == pytest.approx(968.8, rel=0.01)
    assert (row["width_units"], row["height_units"]) == pytest.approx((400, 200), rel=0.01)
    jerk = np.sqrt(0.5 * (2 * np.pi) ** 6 * 25_000 * 3**6) / (3 * 968.8)
    assert row["normalised_jerk"] == pytest.approx(jerk, rel=0.02)
    assert row["speed_peaks_per_s"] == pytest.approx(2, rel=0.01)
    assert row["turning_deg"] == pytest.approx(1080, rel=0.035)
    assert row["turning_direction"] == "clockwise"


def test_an_ellipse_at_constant_speed_breaks_the_law():
    fine = ellipse(np.linspace(0, 3, 30_000))
    along = np.append(0, np.cumsum(np.abs(np.diff(fine))))
    row = measure(record(lambda t: np.interp(t * along[-1] / 4, along, fine), 4))
    assert row["power_law_exponent"] == pytest.approx(1, abs=0.01)


def test_a_circle_has_no_exponent():
    row = measure(record(lambda t: 100 * np.exp(-2j * np.pi * t), 2))
    assert not known(row) & POWER_LAW
    assert (row["turning_direction"], row["speed_peaks_per_s"]) == ("anticlockwise", 0)


@pytest.mark.parametrize("height", [5, 20, 60, 200])
def test_a_zigzag_turns_neither_way(height):
    zigzag = Stroke([0, 10, 35, 40, 70, 85, 100, 120], np.arange(8) % 2 * height * 2)
    assert measure_drawing(Drawing([zigzag]))["turning_direction"] == "mixed"


def test_tremor_counts_as_roughness_and_sensor_noise_does_not():
    smooth = measure(record(reach, 1, 240))
    tremor = measure(record(lambda t: reach(t) + 3 * np.sin(12 * np.pi * t), 1, 240))
    noise = measure(record(lambda t: reach(t) + 0.1 * np.sin(120 * np.pi * t), 1, 240))
    assert tremor["normalised_jerk"] > 5 * smooth["normalised_jerk"]
    assert tremor["speed_peaks_per_s"] >= 4
    assert tremor["spectral_arc_length"] < smooth["spectral_arc_length"] - 0.1
    assert noise["speed_peaks_per_s"] == 1
    assert noise["normalised_jerk"] == pytest.approx(smooth["normalised_jerk"], rel=0.2)


@pytest.mark.parametrize("silent", [False, True])
def test_a_pause_counts_whether_or_not_the_resting_pen_reports(silent):
    stroke = record(two_reaches, 1.7, 60, "late delivery")
    kept = (stroke.t < 610) | (stroke.t > 1090) | (not silent)
    row = measure(Stroke(stroke.x[kept], stroke.y[kept], t=stroke.t[kept]))
    assert row["pauses"] == 1
    assert row["pause_ms"] == pytest.approx(571, abs=20)  # 500 at rest, and under 5% either side
    assert row["speed_peaks_per_s"] == pytest.approx(2 / 1.7, rel=0.02)


TIMED = {"duration_ms", "mean_speed_units_per_s"}
SPEED = {"peak_speed_units_per_s", "pauses", "pause_ms"}
X = np.linspace(0, 100, 30)


@pytest.mark.parametrize(
    ("stroke", "supported"),
    [
        (Stroke([5], [5], t=[9], pressure=[0.5]), set()),
        (Stroke([5] * 30, [5] * 30, t=X * 5), {"duration_ms"}),
        (Stroke(X / 50, X / 50, t=X * 5), {"duration_ms"}),
        (Stroke([0, 90], [0, 0], t=[0, 300]), TIMED),
        (Stroke(X, X), {"turning_deg"}),
        (Stroke(X, X, t=0 * X), {"turning_deg"}),
        (Stroke(X, X, t=-5 * X), {"turning_deg"}),
        (Stroke(X, X, span=(100, 600)), {"turning_deg", *TIMED}),
        (record(reach, 1, hz=10), {"turning_deg", *TIMED}),
        (record(reach, 1, hz=25), {"turning_deg", *TIMED, *SPEED}),
        (record(lambda t: reach(t, 0.15), 0.15), {"turning_deg", *TIMED, *SPEED}),
        (Stroke(X, X, t=np.append(X[:-1], 1e12)), {"turning_deg", *TIMED}),
        (record(reach, 1), {"turning_deg", *TIMED, *SPEED, *SMOOTHNESS}),
    ],
)
def test_a_measure_that_the_data_cannot_support_is_empty(stroke, supported):
    assert known(measure(stroke)) == SHAPE | supported


@pytest.mark.parametrize(
    ("pressure", "expected"),
    [
        ([1, 2, 3], (2, 1)),
        ([0.5] * 3, (None, None)),
        ([0] * 3, (None, None)),
        ([700] * 3, (700, None)),
    ],
)
def test_pressure(pressure, expected):
    row = measure(Stroke(X[:3], X[:3], pressure=pressure))
    assert (row["pressure_mean"], row["pressure_sd"]) == expected


def test_a_whole_drawing():
    strokes = [record(reach, 1), record(ellipse, 3, start_ms=1400), record(reach, 1, start_ms=5000)]
    drawing = Drawing(strokes, units="mm")
    assert [row["in_air_ms"] for row in measure_strokes(drawing)] == [None, 400, 600]
    whole = measure_drawing(drawing)
    assert (whole["duration_ms"], whole["in_air_ms"], whole["points"]) == (5000, 1000, 603)
    assert whole["length_mm"] == pytest.approx(600 + 3 * 968.8, rel=1e-3)
    assert whole["mean_speed_mm_per_s"] == pytest.approx(whole["length_mm"] / 5, rel=1e-3)
    assert whole["peak_speed_mm_per_s"] == pytest.approx(400 * np.pi, rel=0.01)
    assert whole["power_law_exponent"] == pytest.approx(2 / 3, abs=0.005)
    assert (whole["turning_direction"], tuple(whole)) == ("clockwise", COLUMNS)
    assert known(measure_drawing(Drawing([]))) == {"points"}


def test_a_clock_that_restarts_gives_no_time_in_the_air():
    assert measure_drawing(Drawing([record(reach, 1)] * 2))["in_air_ms"] is None


def test_millimetres_only_where_they_are_known():
    drawing = Drawing([record(reach, 1)], units="px")
    assert measure_strokes(drawing)[0]["length_mm"] is None
    assert measure_strokes(drawing, mm_per_unit=0.2)[0]["length_mm"] == pytest.approx(60)


def test_a_stroke_measures_the_same_alone_and_in_a_batch(examples):
    drawings = read_ink(examples / "ink/scribbles.ndjson")
    drawings += [Drawing([]), Drawing([record(ellipse, 450, 240, start_ms=1e6)])]
    drawings += [Drawing([record(two_reaches, 1.7, 60, "late delivery", start_ms=2e6)])]
    for drawing, rows in zip(drawings, measure_strokes(drawings).by_drawing(), strict=True):
        for together, alone in zip(rows, measure_strokes(drawing), strict=True):
            for name, value in alone.items():
                close = pytest.approx(value, rel=1e-5) if isinstance(value, float) else value
                assert together[name] == close


def test_real_drawing_follows_the_power_law(shared_data):
    (spiral,) = read_ink(shared_data / "formats/svc/y-first-spiral.svc")
    assert measure_drawing(spiral)["power_law_exponent"] == pytest.approx(2 / 3, abs=0.05)


def test_every_column_is_in_the_manual(examples):
    manual = (examples.parent / "docs/movement.md").read_text(encoding="utf-8")
    assert set(COLUMNS) <= set(re.findall(r"`(\w+)`", manual))
