"""What the stage network and its teacher are trained to lower."""

from torch import Tensor
from torch.nn import functional

from training.pictures.examples import COMMON
from training.pictures.fitting import compare, imitate
from training.pictures.shelf import Batch


def compute_label_loss(outputs: Batch, batch: Batch) -> Tensor:
    subject = batch["subject"].long()
    named = functional.cross_entropy(outputs["subject"], subject, ignore_index=-1, reduction="none")
    return (
        _choose(outputs["stages"], batch["stages"].nan_to_num())
        + 0.5 * _choose(outputs["contents"], batch["contents"])
        # Few real drawings have their kinds labelled, so each counts for more.
        + (0.5 - 0.3 * (batch["fold"] == COMMON)) * compare(outputs["kinds"], batch["kinds"]).sum(1)
        + 0.2 * named
    ).mean()


def compute_stage_loss(outputs: Batch, batch: Batch) -> Tensor:
    """The labels, the kinds in each patch and, on drawings, all that the teacher made of them."""
    taught = (
        8 * _choose(outputs["stages"] / 2, (batch["taught_stages"] / 2).softmax(1))
        + 0.25 * imitate(outputs["kinds"], batch["taught_kinds"]).sum(1)
        + 0.3 * _choose(outputs["subject"], batch["taught_subject"].softmax(1))
        + 6 * (outputs["summary"] - batch["taught_summary"]).square().mean(1)
    )
    marks = compare(outputs["marks"], batch["marks"]).sum(2).mean(1)
    return compute_label_loss(outputs, batch) + (marks + taught * batch["contents"][:, 0]).mean()


def _choose(log_odds: Tensor, shares: Tensor) -> Tensor:
    return -(log_odds.log_softmax(1) * shares).sum(1)
