"""A lab's folder, made of generated strokes."""

from itertools import count

from tests.study import making as make

_shift = count()


def ink(*class_ids, **labels):
    """A table of samples that is like no other, with a column for each label."""
    left, said = next(_shift), [*map(str, labels.values())]
    rows = [
        ",".join([*said, str(number), str(x), str(y)])
        for number, class_id in enumerate(class_ids or [make.VERTICAL], 1)
        for x, y in make.shape(class_id, left, every=4)
    ]
    return "\n".join([",".join([*labels, "stroke", "x", "y"]), *rows, ""])


def write(folder, files):
    for name, content in files.items():
        (path := folder / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return folder
