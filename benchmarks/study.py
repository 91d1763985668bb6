"""Time `import`, `summary` and `export` on a lab's folder, at one size and at ten times that."""

from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.strokes import get_strokes, make_parser
from benchmarks.timing import CORES, print_table, run_command
from scribblescope import Stroke

ROUNDS, TASKS = ("t1", "t2"), ("free", "copy", "person")
STROKES_A_CHILD = 100_000 / 300


def write_lab(folder: Path, strokes: list[Stroke], children: int) -> int:
    """Write a CSV for each child, round and task, and a table of ages. Count the strokes."""
    files = [(n, name, task) for n in range(children) for name in ROUNDS for task in TASKS]
    total = round(children * STROKES_A_CHILD)
    for at, (child, name, task) in enumerate(files):
        own = range(at * total // len(files), (at + 1) * total // len(files))
        lines = ["stroke,x,y,time_ms"]
        for number, index in enumerate(own):
            stroke, shift = strokes[index % len(strokes)], index // len(strokes)
            lines += (
                f"{number},{x + shift:.2f},{y:.2f},{20_000 * number + 8 * step}"
                for step, (x, y) in enumerate(
                    zip(stroke.x.tolist(), stroke.y.tolist(), strict=True)
                )
            )
        (path := folder / "data" / f"N{child:04}" / name / f"{task}.csv").parent.mkdir(
            parents=True, exist_ok=True
        )
        path.write_text("\n".join(lines))
    rows = [
        f"N{child:04},{name},{24 + child % 72 + 6 * at},{'fm'[child % 2]}"
        for child in range(children)
        for at, name in enumerate(ROUNDS)
    ]
    (folder / "children.csv").write_text("\n".join(["child,round,age_months,sex", *rows]))
    return total


def measure(strokes: list[Stroke], children: int) -> list[str]:
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        total = write_lab(folder, strokes, children)
        study = folder / "lab.study"
        line = ("import", study, folder / "data", "--children", folder / "children.csv")
        runs = [
            run_command(*line),
            run_command(*line),
            run_command("summary", study, "-o", folder / "results"),
            run_command("export", study, "-o", folder / "export", "--part", "tables"),
        ]
    return [
        f"{children:,}",
        f"{total:,}",
        *(f"{r.seconds:.1f} s, {r.peak_mb:.0f} MB" for r in runs),
    ]


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("--children", type=int, nargs="+", default=[300, 3000])
    arguments = parser.parse_args()
    strokes = get_strokes(arguments.data, 100_000)
    header = ["Children", "Strokes", f"`import`, {CORES} cores", "`import` again"]
    header += ["`summary`", "`export --part tables`"]
    print_table(header, (measure(strokes, children) for children in arguments.children))


if __name__ == "__main__":
    main()
