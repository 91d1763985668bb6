"""Trainable figure classifiers: scikit-learn estimators from drawings to age classes."""

from scribblescope.learning.registry import Registry

METHODS = Registry(
    __name__,
    {
        "default": "refitted.Refitted",
        "ckp": "ckp.CountingKeyPoints",
        "hog-svm": "hog_svm.HogSvm",
        "sketch-a-net": "sketch_a_net.SketchANet",
        "ink": "ink.InkAmount",
    },
)
