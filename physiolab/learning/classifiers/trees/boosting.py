"""XGBoost (Chen and Guestrin 2016). Its trees are kept as plain arrays, like the other trees'."""

import json
from typing import Annotated

import numpy as np
from pydantic import Field
lazy import xgboost

from physiolab.learning.classifiers.base import Seed, Share, from_logs
from physiolab.learning.classifiers.trees.tree import Tree
from physiolab.signals import Array

_Penalty = Annotated[float, Field(ge=0)]
_LARGEST = float(np.finfo(np.float32).max)
_ROWS_AT_ONCE = 2048


def single(X: Array) -> Array:
    """The precision in which XGBoost compares values."""
    return X.clip(-_LARGEST, _LARGEST).astype(np.float32)


class XGBoost(Tree):
    """The library's defaults, on one thread so that a result does not depend on the cores."""

    def __init__(
        self,
        trees: Annotated[int, Field(ge=1, le=100_000)] = 100,
        depth: Annotated[int, Field(ge=1, le=64)] = 6,
        learning_rate: Share = 0.3,
        reg_alpha: _Penalty = 0.0,
        reg_lambda: _Penalty = 1.0,
        gamma: _Penalty = 0.0,
        min_child_weight: _Penalty = 1.0,
        subsample: Share = 1.0,
        colsample_bytree: Share = 1.0,
        colsample_bylevel: Share = 1.0,
        colsample_bynode: Share = 1.0,
        bins: Annotated[int, Field(ge=2, le=65_536)] = 256,
        seed: Seed = 0,
    ) -> None:
        self.trees, self.depth, self.learning_rate = trees, depth, learning_rate
        self.reg_alpha, self.reg_lambda, self.gamma = reg_alpha, reg_lambda, gamma
        self.min_child_weight, self.subsample = min_child_weight, subsample
        self.colsample_bytree, self.colsample_bylevel = colsample_bytree, colsample_bylevel
        self.colsample_bynode, self.bins, self.seed = colsample_bynode, bins, seed

    def binned(self, X: Array, y: Array) -> xgboost.DMatrix:
        """Training rows, prepared once for any number of fits with these `bins`."""

        return xgboost.QuantileDMatrix(single(X), y, max_bin=self.bins, nthread=1)

    def boost(self, rows: xgboost.DMatrix, classes: int) -> xgboost.Booster:

        options = self.get_params()
        del options["trees"]
        options |= {"max_depth": options.pop("depth"), "max_bin": options.pop("bins"), "nthread": 1}
        many = {"objective": "multi:softprob", "num_class": classes}
        options |= many if classes > 2 else {"objective": "binary:logistic"}
        booster = xgboost.Booster(options, [rows])
        for round_number in range(self.trees):
            booster.update(rows, round_number)
        return booster

    def _learn(self, X: Array, y: Array, classes: int) -> None:
        booster = self.boost(self.binned(X, y), classes)
        model = json.loads(booster.save_raw("json"))["learner"]["gradient_booster"]["model"]
        left, feature, value, gain = (
            np.concatenate([tree[key] for tree in model["trees"]])
            for key in ("left_children", "split_indices", "split_conditions", "loss_changes")
        )
        sizes = [len(tree["left_children"]) for tree in model["trees"]]
        self.roots_, inner, value = np.cumsum([0, *sizes[:-1]]), left > 0, value.astype(np.float32)
        self.feature_, self.first_child_ = feature, inner * (left + np.repeat(self.roots_, sizes))
        # XGBoost sends a value on the threshold to the right.
        self.threshold_ = np.nextafter(value, np.float32(-np.inf)).astype(float)
        self.content_ = np.where(inner, 0.0, value)
        self.gains_ = np.bincount(feature[inner], gain[inner], X.shape[1])
        # With two classes every tree speaks for the second.
        self.members_ = np.eye(classes)[model["tree_info"] if classes > 2 else [-1] * len(sizes)]
        margins = booster.inplace_predict(single(X[:1]), predict_type="margin")
        self.start_ = np.zeros(classes)
        self.start_[-margins.size :] = margins.ravel() - self._margins(X[:1])[0, -margins.size :]

    def _margins(self, X: Array) -> Array:
        leaves = self.content_[self._leaves(single(X).astype(float), self.roots_)]
        # Row by row and not as a matrix product, whose rounding depends on the number of rows.
        return (
            np.column_stack([(leaves * own).sum(axis=1) for own in self.members_.T]) + self.start_
        )

    def _support(self, X: Array) -> Array:
        blocks = np.split(X, range(_ROWS_AT_ONCE, len(X), _ROWS_AT_ONCE))
        return from_logs(np.concatenate([self._margins(block) for block in blocks]))
