"""How many planted wrong labels `audit` puts in its top tenth."""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.timing import print_table
from scribblescope import audit, load_dataset


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task", choices=["scribbles", "figures"])
    parser.add_argument("data", type=Path)
    parser.add_argument("method")
    options = parser.parse_args()
    data, rng = load_dataset(options.task, options.data), np.random.default_rng(0)
    examples, classes = list(data.examples), data.classes
    planted = rng.choice(len(examples), len(examples) // 20, replace=False)
    for at in planted:
        wrong = rng.choice(classes[classes != examples[at].label])
        examples[at] = replace(examples[at], label=int(wrong))
    data = replace(data, examples=examples)
    order = [suspect.example for suspect in audit(data, options.method)]
    top = {id(example) for example in order[: len(order) // 10]}
    found = np.mean([id(examples[at]) in top for at in planted])
    print_table(
        ("Method", "Planted", "In the top 10%"), [[options.method, len(planted), f"{found:.0%}"]]
    )


if __name__ == "__main__":
    main()
