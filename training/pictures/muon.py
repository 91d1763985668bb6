"""Jordan et al.'s Muon (2024), on all matrices of one shape at once.

PyTorch's own takes them in turn, which on a GPU takes longer than these networks' whole step.
"""

import torch

_MOMENTUM = 0.9
_DECAY = 0.05
_QUINTIC = (3.4445, -4.775, 2.0315)  # which draws every singular value toward 1


class Muon(torch.optim.Optimizer):
    """Each group's matrices must be of one shape. A rate means what it does to AdamW."""

    def __init__(self, groups: list[dict]) -> None:
        super().__init__(groups, {})

    @torch.no_grad()
    def step(self) -> None:
        for group in self.param_groups:
            matrices, rate = group["params"], group["lr"]
            gradients = torch.stack([matrix.grad for matrix in matrices])
            momentum = group.setdefault("momentum", gradients).lerp(gradients, 1 - _MOMENTUM)
            group["momentum"] = momentum
            updates = _orthogonalise(gradients.lerp(momentum, _MOMENTUM))
            size = 0.2 * max(gradients.shape[1:]) ** 0.5
            torch._foreach_mul_(matrices, 1 - rate * _DECAY)
            torch._foreach_add_(matrices, updates.unbind(), alpha=-rate * size)


def _orthogonalise(matrices: torch.Tensor) -> torch.Tensor:
    if matrices.shape[1] > matrices.shape[2]:
        return _orthogonalise(matrices.mT).mT.contiguous()
    linear, cubic, quintic = _QUINTIC
    result = matrices / (matrices.norm(dim=(1, 2), keepdim=True) + 1e-7)
    result = result.bfloat16() if result.is_cuda else result
    for _ in range(4):
        square = result @ result.mT
        square = torch.baddbmm(square, square, square, beta=cubic, alpha=quintic)
        result = torch.baddbmm(result, square, result, beta=linear)
    return result.float()
