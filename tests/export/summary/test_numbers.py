"""Each summary beside a calculation of the same thing in pandas, from the exported strokes."""

from math import comb

import numpy as np
import pandas as pd
import pytest

from scribblescope import open_study, summarise
from scribblescope.core.statistics import estimate_mean
from scribblescope.export.summary.measures import DRAWING_MEASURES, list_measures

KINDS = {
    "dots": [1],
    "lines": [2, 3, 4, 5],
    "hatching": [6, 7, 8, 9],
    "roving": [10, 11],
    "zigzag": [12],
    "loops": [13, 14],
    "spiral": [15],
    "circling": [16, 17, 18],
    "circles": [19, 20],
    "other": [0],
    "straight": [2, 3, 4],
    **{f"class_{number}": [number] for number in range(21)},
}
TIMED = "duration_ms in_air_ms speed_peaks_per_s normalised_jerk spectral_arc_length"
TIMED += " power_law_exponent pressure_mean"


def work_out(own):
    """Every measure of some strokes."""
    classes, total, drawings = own.class_id.tolist(), len(own), own.drawing.nunique()
    found = {"strokes": total, "strokes_per_drawing": total / drawings}
    found["unsure_share"] = own.unsure.mean()
    for name, numbers in KINDS.items():
        count = sum(map(classes.count, numbers))
        found |= {f"{name}_count": count, f"{name}_share": count / total}
        found[f"{name}_per_drawing"] = count / drawings
    for n in (10, 20):
        missed = sum(comb(total - classes.count(number), n) for number in range(1, 21))
        found[f"classes_in_{n}_strokes"] = 20 - missed / comb(total, n) if total >= n else np.nan
    ways = own.turning_direction.tolist()
    one_way = ways.count("anticlockwise") + ways.count("clockwise")
    found["anticlockwise_share"] = ways.count("anticlockwise") / one_way if one_way else np.nan

    def median(values, unit=None):
        known = values.notna().to_numpy() & (unit is None or (own.units == unit).to_numpy())
        unmixed = len(set(own.device.to_numpy()[known])) == 1
        return np.median(values.to_numpy(float)[known]) if unmixed else np.nan

    found |= {f"median_{name}": median(own[name]) for name in TIMED.split()}
    found["median_turning_deg"] = median(own.turning_deg.abs())
    size = np.maximum(own.width_units, own.height_units)
    for unit in ("mm", "px", "units"):
        found[f"median_length_{unit}"] = median(own.length_units, unit)
        found[f"median_size_{unit}"] = median(size, unit)
        found[f"median_speed_{unit}_per_s"] = median(own.mean_speed_units_per_s, unit)
        found[f"median_peak_speed_{unit}_per_s"] = median(own.peak_speed_units_per_s, unit)
    pauses = own.pauses.astype(float)
    found["pauses_per_stroke"] = np.nan if np.isnan(median(pauses)) else pauses.mean()
    return found


def pool(strokes, *keys):
    groups = strokes.groupby(list(keys), dropna=False)
    return pd.DataFrame([dict(zip(keys, key, strict=True)) | work_out(own) for key, own in groups])


def assert_same(found, right, keys):
    found, right = (frame.set_index(keys).sort_index() for frame in (found, right))
    assert found.index.tolist() == right.index.tolist()
    for name in right:
        expected = pytest.approx(right[name].to_numpy(float), rel=1e-6, abs=1e-9, nan_ok=True)
        assert found[name].to_numpy(float) == expected, name


@pytest.fixture(scope="module")
def strokes(lab):
    return open_study(lab)["strokes"].to_pandas().astype({"age_months": float})


@pytest.fixture(scope="module")
def summary(lab):
    return summarise(lab)


def test_each_child_and_round(summary, strokes):
    right = pool(strokes, "child", "round", "age_months")
    assert set(right) >= list_measures().keys() - {m.name for m in DRAWING_MEASURES}
    assert_same(summary["children"].to_pandas(), right, ["child", "round"])


def test_each_drawing(summary, strokes):
    right = pool(strokes[strokes.drawing < 25], "drawing").filter(regex="(?<!_per_drawing)$")
    assert_same(summary["drawings"].to_pandas().query("drawing < 25"), right, ["drawing"])


@pytest.mark.parametrize(("by", "measure"), [((), "lines_share"), (("task",), "loops_per_drawing")])
def test_bands_count_each_child_once(lab, strokes, by, measure):
    rounds = pool(strokes, "child", "round", "age_months", *by)
    rounds["age_from_months"] = (rounds.age_months // 12 * 12).fillna(-1)
    keys = ["age_from_months", *by]
    bands = rounds.groupby([*keys, "child"])[measure].mean().groupby(keys)
    right = bands.agg(
        children="size",
        mean="mean",
        sd="std",
        median="median",
        low=lambda values: np.maximum(np.float64(estimate_mean(values.to_numpy()).low), 0),
        high=lambda values: np.float64(estimate_mean(values.to_numpy()).high),
    )
    assert 0 < right.high.count() < len(right)
    found = summarise(lab, by=by)["by_age"].to_pandas().fillna({"age_from_months": -1})
    assert_same(found[found.measure == measure], right.reset_index(), keys)


def test_change_per_year_is_a_regression_with_a_term_for_each_task_and_device(summary, strokes):
    rows = pool(strokes.dropna(subset="age_months"), "child", "age_months", "task", "device")
    found = summary["trends"].to_pandas().set_index("measure")
    for measure in ("lines_share", "circling_per_drawing", "median_length_px"):
        own = rows.dropna(subset=measure)
        terms = np.c_[own.age_months / 12, pd.get_dummies(own.task + own.device)]
        weights = own.groupby("child").child.transform("size").to_numpy() ** -0.5
        slope = np.linalg.lstsq(terms * weights[:, None], own[measure] * weights)[0][0]
        assert found.change_per_year[measure] == pytest.approx(slope)
        assert found.low[measure] < slope < found.high[measure]
        assert found.children[measure] == own.child.nunique()


def test_movement_is_given_for_each_device_apart(summary, strokes):
    rounds = pool(strokes.query("age_months < 48"), "child", "round", "device")
    right = rounds.groupby(["device", "child"]).median_duration_ms.mean().groupby("device").mean()
    bands = summary["by_age"].to_pandas()
    found = bands.query("measure == 'median_duration_ms' and age_from_months == 36")
    assert dict(zip(found.device, found["mean"], strict=True)) == pytest.approx(right.to_dict())
    assert any("different devices" in note for note in summary.notes)


def test_filters(lab, strokes):
    where = {"task": "COPY", "sex (m/f)": ["m"], "units": "px"}
    found = summarise(lab, where=where, min_size=25, sure_only=True)
    chosen = strokes.query("task == 'copy' and Sex_m_f == 'm' and units == 'px'")
    large = chosen.query("width_units >= 25 or height_units >= 25")
    kept = large.query("unsure == 0")
    assert len(kept) < len(large) < len(chosen)
    right = pool(kept, "child", "round").filter(regex="child|round|_count|_share|median")
    assert_same(found["children"].to_pandas(), right, ["child", "round"])
    assert (
        f"{len(chosen) - len(large)} strokes were left out as too small" in found.about["methods"]
    )
