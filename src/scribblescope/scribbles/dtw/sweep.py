"""One row of the warping table, written in vector instructions.

The compiler's own version of this loop sends each cell through memory on its way to the next, and
so waits most of the time. Here the cell to the left and the one on the diagonal stay in registers.
LLVM cuts the vectors to whatever width the processor has.

Numba's cache does not notice an edit here: touch kernels.py afterwards.
"""

from collections.abc import Callable
from typing import Any, cast

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from scribblescope.core.arrays import Floats

LANES = 16
FAR = 1e300  # stands for infinity, which the fast minimum may not meet
FAST = ("nnan", "nsz")  # no reordering of sums, so results are exact

_VECTOR = ir.VectorType(ir.DoubleType(), LANES)
_BITS = ir.VectorType(ir.IntType(64), LANES)
_DOUBLES = types.float64[::1]


def _type_sweep(_typing: Any, _row: Any, _others: Any, _value: Any) -> Any:
    return types.void(_DOUBLES, _DOUBLES, types.float64), _write_sweep


def _write_sweep(context: Any, code: Any, _signature: Any, arguments: Any) -> Any:
    row, others = (context.make_array(_DOUBLES)(context, code, own) for own in arguments[:2])
    far = _VECTOR([FAR] * LANES)
    value = code.insert_element(far, arguments[2], ir.IntType(32)(0))
    value = code.shuffle_vector(value, far, ir.VectorType(ir.IntType(32), LANES)([0] * LANES))

    def place(array: Any, at: Any) -> Any:
        return code.gep(code.bitcast(array.data, _VECTOR.as_pointer()), [at])

    def least(first: Any, second: Any) -> Any:
        return code.select(code.fcmp_ordered("<", first, second, flags=FAST), first, second)

    index = others.nitems.type
    variable: Any = cgutils.alloca_once_value
    left, diagonal = variable(code, far), variable(code, code.load(place(row, index(0)), align=8))
    code.store(far, place(row, index(0)), align=8)
    with cgutils.for_range(code, code.udiv(others.nitems, index(LANES))) as loop:
        cell = place(row, code.add(loop.index, index(1)))
        above = code.load(cell, align=8)
        gap = code.fsub(value, code.load(place(others, loop.index), align=8))
        cost = code.bitcast(
            code.and_(code.bitcast(gap, _BITS), _BITS([2**63 - 1] * LANES)), _VECTOR
        )
        total = code.fadd(cost, least(code.load(left), least(above, code.load(diagonal))))
        code.store(total, cell, align=8)
        code.store(total, left)
        code.store(above, diagonal)
    return context.get_dummy_value()


sweep = cast(Callable[[Floats, Floats, float], None], intrinsic(_type_sweep))
"""`sweep(row, others, value)` turns `row` into the next, whose query point is `value`.

`others` holds the references' points, interleaved, and `row` has `LANES` more cells in front. A
cell costs the absolute difference. Only compiled code can call it.
"""
