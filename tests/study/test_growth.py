"""Work is counted in SQLite's own steps, which unlike time is the same on every run."""

from contextlib import nullcontext

import pytest

from scribblescope.export.writing import PARTS, export_study
from scribblescope.study.records import strokes
from scribblescope.study.store.database import Study
from tests.study import making as make


def count_steps(study, work):
    steps = []
    study._db.set_progress_handler(lambda: steps.append(1), 20)
    work()
    study._db.set_progress_handler(None, 0)
    return len(steps)


@pytest.fixture(scope="module")
def steps(tmp_path_factory):
    """The work of three jobs, in a study of 3 children and again at 30."""
    folder, found = tmp_path_factory.mktemp("growth"), []
    with Study(folder / "a.study", create=True) as study:
        study.snapshot = lambda: nullcontext(study)  # so that the export's steps are counted
        for numbers in (range(3), range(3, 30)):
            with study.transaction():
                for number in numbers:
                    child = make.add_child(study, f"C{number}", birth_date="2018-01-01")
                    page = make.record(study, child, *[make.DOT] * 8)
                    make.review(study, make.record(study, child, make.DOT))
            event, out = make.stroke_event([(1, 1)]), folder / str(number)
            jobs = {
                "save": lambda page=page, event=event: make.send(study, page, event),
                "watch": lambda page=page: strokes.list_changes(study, page["id"], 0),
                "export": lambda out=out: export_study(study, out, PARTS),
            }
            found.append({name: count_steps(study, job) for name, job in jobs.items()})
    return found


@pytest.mark.parametrize(("job", "most"), [("save", 1.3), ("watch", 1.3), ("export", 11)])
def test_work_grows_no_faster_than_it_must(steps, job, most):
    small, large = steps
    assert 0 < large[job] <= most * small[job]
