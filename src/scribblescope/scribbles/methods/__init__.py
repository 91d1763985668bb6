"""Trainable stroke classifiers: scikit-learn estimators whose samples are strokes."""

from scribblescope.learning.registry import Registry

METHODS = Registry(
    __name__,
    {
        "default": "fine_tuned.FineTuned",
        "shape-forest": "shape_forest.ShapeForest",
        "knn-dtw-aligned": "knn_dtw_aligned.KnnDtwAligned",
        "knn-dtw": "knn_dtw.KnnDtw",
        "svm": "svm.Svm",
        "forest": "forest.Forest",
        "cnn0": "cnn.Cnn0",
        "cnn1": "cnn.Cnn1",
        "network-forest": "network_forest.NetworkForest",
        "dtw-features": "dtw_features.DtwFeatures",
    },
)
