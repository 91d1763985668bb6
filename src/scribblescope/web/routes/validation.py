"""Validating a model on the study's own children: the sample, the results and the models."""

from collections import Counter
from typing import Annotated, Any

from fastapi import APIRouter, Request
from fastapi.responses import RedirectResponse, Response
from pydantic import Field

from scribblescope.core.errors import has_modules, require_extra
from scribblescope.core.tasks import RatedTask, Task
from scribblescope.core.wording import text
from scribblescope.evaluation.validation.findings import Findings
from scribblescope.evaluation.validation.tuning import gather_material, judge_trial
from scribblescope.learning.networks import TRAINING_MODULES
from scribblescope.study import models
from scribblescope.study.rating import remote, sampling
from scribblescope.study.rating.cases import list_cases
from scribblescope.study.rating.disputes import list_disputes
from scribblescope.study.records.authors import note_seen
from scribblescope.study.records.fields import Form
from scribblescope.study.store.database import Study
from scribblescope.study.weights import installed_files
from scribblescope.web.listing import list_rows
from scribblescope.web.rendering import page
from scribblescope.web.routes.rating import onward
from scribblescope.web.state import CurrentStudio, CurrentStudy
from scribblescope.web.viewer import Signed, address_for, note_shown, rater_of

router = APIRouter()


class Draw(Form):
    size: Annotated[int, Field(ge=1, le=5000)]
    after: int | None = None


@router.get("/validate")
def start(study: CurrentStudy) -> Response:
    return RedirectResponse(f"/validate/{sampling.usual_task(study)}/sample")


@router.get("/validate/{task}/sample")
def sample_page(request: Request, study: CurrentStudy, task: RatedTask) -> Response:
    return page(
        request,
        "validate/sample.html",
        task=task,
        population=sampling.count_population(study, task),
        sample=sampling.list_sample(study, task, rater_of(request)),
        unwiped=len(sampling.list_held(study, task)),
        held_back=remote.count_held_back(study, task),
        draws=sampling.list_draws(study, task),
        progress=Counter(name for case in list_cases(study, task) for name in case.blind),
    )


@router.post("/api/validate/{task}/sample")
def draw(study: CurrentStudy, task: RatedTask, form: Draw) -> dict[str, str]:
    sampling.draw_sample(study, task, form.size, after=form.after)
    return {}


@router.delete("/api/validate/{task}/sample/{draw_id}")
def undo_draw(study: CurrentStudy, task: RatedTask, draw_id: int) -> dict[str, str]:
    sampling.undo_draw(study, task, draw_id)
    return {}


@router.post("/api/validate/{task}/start")
def begin(study: CurrentStudy, task: RatedTask, form: Signed) -> dict[str, str]:
    return onward(study, task, "blind", form.rater)


@router.get("/validate/{task}/agreement")
def agreement_page(request: Request, study: CurrentStudy, task: RatedTask) -> Response:
    pairs = Findings(study, task).agreement
    return _results(request, study, task, "agreement", pairs=pairs)


@router.get("/validate/{task}/disputes")
def disputes_page(
    request: Request, study: CurrentStudy, task: RatedTask, settled: bool = False
) -> Response:
    disputes = list_disputes(study, task, rater_of(request))
    note_shown(request, disputes.revealed)
    cases = disputes.settled if settled else disputes.unsettled
    listing = list_rows(request, [{"key": case.key, "case": case} for case in cases], "key", 50)
    values: dict[str, Any] = {"disputes": disputes, "listing": listing, "settled": settled}
    return page(request, "validate/disputes.html", task=task, **values)


@router.post("/api/validate/{task}/reveal")
def reveal(request: Request, study: CurrentStudy, task: RatedTask, form: Signed) -> dict[str, str]:
    """Show the withheld cases. One who has only now given their name is first told the cost."""
    if form.rater == rater_of(request):
        withheld = list_disputes(study, task, form.rater).withheld
        note_seen(study, form.rater, [case.subject for case in withheld])
    return {"go": address_for(form.rater, f"/validate/{task}/disputes")}


@router.get("/validate/{task}/accuracy")
def accuracy_page(request: Request, study: CurrentStudy, task: RatedTask) -> Response:
    found = Findings(study, task).accuracy
    return _results(request, study, task, "accuracy", found=found)


@router.get("/validate/{task}/model")
def model_page(request: Request, studio: CurrentStudio, task: RatedTask) -> Response:
    stored = models.list_models(studio.study, task)
    fault = studio.worker.stroke_error if task == "scribbles" else studio.worker.model(task).error
    tuning: dict[str, Any] = {}
    if task != "stages":
        tuning = {
            "verdicts": {m["id"]: judge_trial(m["trial"], task) for m in stored if m["trial"]},
            "shortfall": gather_material(studio.study, task).shortfall,
            "can_tune": task == "figures" or has_modules(*TRAINING_MODULES),
        }
    return _results(
        request,
        studio.study,
        task,
        "model",
        stored=stored,
        fault=fault,
        newer=bool(stored) and (bool(fault) or not any(map(models.is_installed, stored))),
        **tuning,
    )


@router.post("/api/validate/{task}/upgrade")
def upgrade(studio: CurrentStudio, task: RatedTask) -> dict[str, str]:
    return adopt(studio, models.store_model(studio.study, task, installed_files(task)))


@router.post("/api/validate/{task}/tuning")
def tune(studio: CurrentStudio, task: Task) -> dict[str, str]:
    if task == "scribbles":
        require_extra("train", text("tuning.title"), *TRAINING_MODULES)
    studio.tuner.start(task)
    return {}


@router.put("/api/models/{model_id}")
def adopt(studio: CurrentStudio, model_id: int) -> dict[str, str]:
    models.adopt_model(studio.study, model_id)
    studio.worker.wake()
    return {}


@router.delete("/api/models/{model_id}")
def discard(study: CurrentStudy, model_id: int) -> dict[str, str]:
    models.discard_model(study, model_id)
    return {}


def _results(request: Request, study: Study, task: RatedTask, name: str, **values: Any) -> Response:
    pinned, pending = models.pinned_model(study, task), models.count_pending(study, task)
    return page(
        request, f"validate/{name}.html", task=task, pinned=pinned, pending=pending, **values
    )
