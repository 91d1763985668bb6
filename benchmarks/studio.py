"""The studio's speed: python -m benchmarks.studio [live] [pages] [growth] [first] [--data DATA]

It needs the [test] extra and Chromium. `first` uploads real pencil photos from the training data,
and is left out without it. All other drawings are generated.
"""

import argparse
import time
from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image
from playwright.sync_api import Browser, expect

from benchmarks.timing import best_time, print_table
from scribblescope.export.writing import export_study
from scribblescope.ink.formats.recording import read_stroke
from scribblescope.ink.options import ReadOptions
from scribblescope.pages.download import download_backbone
from scribblescope.scribbles.classifier import classify
from scribblescope.study.backups import keep_dated_backup
from scribblescope.study.models import stroke_model
from scribblescope.study.rating import sampling
from scribblescope.study.records import labels
from scribblescope.study.records.imports import import_ink
from scribblescope.study.records.measured import store_measures
from scribblescope.study.records.picture_import import add_pictures
from scribblescope.study.records.strokes import add_stroke
from scribblescope.study.records.visits import Visit
from scribblescope.study.roster.reading import Roster
from scribblescope.study.roster.saving import import_roster
from scribblescope.study.store.database import Study
from tests.study import making as make
from tests.web import driving

LIVE_STROKES = 200
STROKES_A_DRAWING = 20
CLASS = 30
_NOW = "performance.timeOrigin + performance.now()"
_PAGES = (
    "/ /children/500 /children/500/report /drawings/1 /drawings/10/review /rounds/1 "
    "/children /reports /follow-up /groups /collect /export /validate/scribbles/sample "
    "/validate/scribbles/blind/100 /validate/scribbles/agreement /validate/scribbles/disputes "
    "/validate/scribbles/accuracy /validate/scribbles/model /validate/figures/sample "
    "/validate/figures/blind/450 /validate/figures/agreement /validate/figures/accuracy "
    "/sheets"  # last, since unmarked pictures are then held back from raters
)


def fill(path: Path, children: int) -> None:
    """Give each child eight recordings and two reviewed photos, and have two raters rate some."""
    rng = np.random.default_rng(0)
    shapes = [make.stroke_event(make.shape(number, every=3)) for number in range(21)]
    answers = classify([read_stroke(shape) for shape in shapes])
    with Study(path, create=True) as study, study.transaction():
        version, picture = stroke_model(study)[1], None
        for number in range(children):
            born = date(2017, 1, 1) + timedelta(days=number % 1500)
            child = make.add_child(
                study, f"C{number}", birth_date=born, group_name=f"{number % 30}"
            )
            for visit in range(8):
                page = make.record(study, child, date=make.DAY - timedelta(days=60 * visit))
                for at, kind in enumerate(rng.integers(21, size=STROKES_A_DRAWING)):
                    stroke = add_stroke(study, page["id"], shapes[kind] | {"id": str(at)})
                    labels.add_prediction(study, stroke, answers[kind], version)
            for day in (make.DAY, date(2023, 6, 1)):
                if picture is None:
                    page = first = make.photograph(study, child)
                    picture = study.row("SELECT marks, thumbnail, image FROM pictures")
                else:
                    page = make.scored_elsewhere(study, child, day=day)
                    study.insert("pictures", drawing_id=page["id"], **picture)
                    study.update("drawings", page["id"], scoring="waiting", digest=first["digest"])
                make.review(study, make.score_by_model(study, page), int(rng.integers(5, 30)))
        sampling.draw_sample(study, "scribbles", 400)
        sampling.draw_sample(study, "figures", 100)
        for rater in ("CD", "GH"):
            for row in sampling.list_sample(study, "scribbles"):
                labels.add_blind_rating(study, row.subject.key, rater, int(rng.integers(21)))
            for row in sampling.list_sample(study, "figures"):
                score = int(rng.integers(5, 30))
                make.review(study, {"id": row.subject.key}, score, rater=rater, mode="blind")


def time_live(browser: Browser, server: driving.Server) -> Iterator[tuple[str, ...]]:
    """From the pen's lifting in one window to its class standing in the observer's list."""
    child, observer = (browser.new_page(viewport=driving.LAPTOP) for _ in range(2))
    for page in (child, observer):
        driving.admit(page.context, server.url)
    child.goto(server.url + server.new_recording("live"))
    observer.goto(f"{server.url}/drawings/1")
    hand = driving.start_drawing(child)
    child.evaluate(
        "window.times = []; addEventListener('pointerup', "
        "(event) => times.push(performance.timeOrigin + event.timeStamp))"
    )
    observer.evaluate(
        f"window.times = []; new MutationObserver(() => times.push({_NOW}))"
        ".observe(document.querySelector('#strokes'), {childList: true})"
    )
    for number in range(LIVE_STROKES):
        hand.draw(make.shape(number % 21, 150 + 41 * number % 800, 37 * number % 450, every=5))
        time.sleep(0.25)  # the pen is in the air
    observer.wait_for_selector(f"#stroke-{LIVE_STROKES}")
    delays = np.subtract(observer.evaluate("times"), child.evaluate("times"))
    for name, part in (
        (f"All {LIVE_STROKES}", delays),
        ("The last 40, on a full page", delays[-40:]),
    ):
        yield name, *(f"{ms:.0f} ms" for ms in np.percentile(part, [50, 95]))


def time_pages(browser: Browser, server: driving.Server) -> Iterator[tuple[str, ...]]:
    page = browser.new_page(viewport=driving.LAPTOP)
    driving.admit(page.context, server.url)
    page.context.add_cookies([{"name": "rater", "value": "EF", "url": server.url}])
    server.http.cookies["rater"] = "EF"
    for url in _PAGES.split():
        served = best_time(lambda url=url: server.http.get(url).raise_for_status())
        loaded = best_time(lambda url=url: page.goto(server.url + url))
        yield f"`{url}`", f"{1000 * served:.0f} ms", f"{1000 * loaded:.0f} ms"


def time_first_review(browser: Browser, path: Path, files: list[Path]) -> tuple[str, ...]:
    """From dropping a class's files in a new study, to the first question and to the last score."""
    server = driving.Server(path)
    try:
        test = server.http.post("/api/rounds", json={"name": "May", "date": str(make.DAY)})
        driving.admit(context := browser.new_context(viewport=driving.LAPTOP), server.url)
        (page := context.new_page()).goto(server.url + test.json()["go"])
        start = time.perf_counter()
        page.locator("[data-upload] [type=file]").set_input_files(files)
        page.locator("[data-match-first]").wait_for()
        with context.expect_page() as opened:
            page.get_by_role("link", name="Start reviewing").click(modifiers=["ControlOrMeta"])
        opened.value.locator("#review[data-step]:not(:has(#machine .calm))").wait_for()
        first = time.perf_counter() - start
        page.bring_to_front()
        expect(page.locator("#pile > *")).to_have_count(CLASS)
        page.locator("progress").wait_for(state="detached")
        last = time.perf_counter() - start
        context.close()
    finally:
        server.kill()
    return f"{first:.1f} s", f"{last:.1f} s"


def time_classes(browser: Browser, folder: Path, data: Path) -> Iterator[tuple[str, ...]]:
    download_backbone()
    photos = sorted((data / "paper" / "pencil").glob("???.jpg"))[:CLASS]
    first, *others = map(Image.open, photos)
    first.save(pdf := folder / "class.pdf", save_all=True, append_images=others, resolution=200)
    for name, files in ((f"{CLASS} pencil photos", photos), ("The same in one PDF", [pdf])):
        yield name, *time_first_review(browser, folder / f"first-{len(files)}.study", files)


def time_jobs(folder: Path, scale: int) -> dict[str, float]:
    fill(path := folder / f"{scale}.study", 10 * scale)
    roster = "code,dob\n" + "".join(f"R{n},2020-01-15\n" for n in range(500 * scale))
    ink = "stroke,x,y,t\n" + "".join(
        f"{n},{x},{y},{1000 * n + 8 * i}\n"
        for n in range(500 * scale)
        for i, (x, y) in enumerate(make.shape(n % 21, every=5))
    )
    pdf, options = make.class_pdf(10 * scale), ReadOptions()
    with Study(path) as study:
        jobs = {
            f"Export {part} of 10 children (1,600 strokes)": lambda part=part: export_study(
                study, folder / f"{part}-{scale}", [part]
            )
            for part in ("tables", "drawings", "reports")
        } | {
            "Import a roster of 500": lambda: import_roster(study, Roster(roster.encode())),
            "Import 500 strokes": lambda: import_ink(study, 1, Visit(), ink.encode(), "a", options),
            "Import a PDF of 10 pages": lambda: add_pictures(study, pdf, "a", Visit()),
        }
        return {name: best_time(job, 1) for name, job in jobs.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["live", "pages", "growth", "first"])
    parser.add_argument("--data", type=Path)
    parts = (options := parser.parse_args()).parts
    with TemporaryDirectory() as scratch, driving.chromium() as browser:
        folder = Path(scratch)
        if "pages" in parts:
            fill(path := folder / "pages.study", 1000)
            with Study(path) as study:  # or the studio would be doing both while it is timed
                store_measures(study)
                keep_dated_backup(study)
        for part, timer, header in (
            ("live", time_live, ("Strokes", "Pen-up to class, median", "95th percentile")),
            ("pages", time_pages, ("1,000 children, 10,000 drawings", "Served", "Loaded")),
        ):
            if part in parts:
                server = driving.Server(folder / f"{part}.study")
                try:
                    print_table(header, timer(browser, server))
                finally:
                    server.kill()
        if "first" in parts and options.data:
            header = ("Dropped on a test's page", "The first is open for review", "All are scored")
            print_table(header, time_classes(browser, folder, options.data))
        if "growth" in parts:
            small, large = time_jobs(folder, 1), time_jobs(folder, 10)
            rows = [
                (n, f"{s:.2f} s", f"{large[n]:.2f} s", f"{large[n] / s:.1f}")
                for n, s in small.items()
            ]
            print_table(("Job", "Time", "At ten times the size", "Ratio"), rows)


if __name__ == "__main__":
    main()
