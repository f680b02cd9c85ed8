"""The trained models, evaluated in plain Python. training/train.py writes their weights."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from itertools import repeat
from math import exp
from operator import mul
from pathlib import Path
from typing import Any

WEIGHTS_PATH = Path(__file__).with_name("weights.json")

# A leaf's value, or [feature, threshold, tree at or below it, tree above it].
Tree = float | list[Any]


@dataclass(frozen=True, slots=True)
class Model:
    """A logistic regression and boosted trees, whose log-odds add up."""

    bias: float
    weights: dict[str, float]
    trees: list[Tree]

    def probability(self, features: Mapping[str, float]) -> float:
        weights = map(self.weights.get, features, repeat(0))
        total: float = self.bias + sum(map(mul, weights, features.values()))
        value_of = features.get
        node: Any
        for node in self.trees:
            while type(node) is list:
                name, threshold, low, high = node
                node = low if value_of(name, 0) <= threshold else high
            total += node
        return 1 / (1 + exp(min(-total, 50)))


@dataclass(frozen=True, slots=True)
class Worth:
    """Whether a candidate deserves a page: technical writing prizes terms, other prose names."""

    is_technical: Model
    technical: Model
    general: Model

    def probability(self, features: Mapping[str, float], floor: float = 0) -> float:
        """Or 0, as soon as it is sure to be below `floor`."""
        share = self.is_technical.probability(features)
        parts = [(share, self.technical), (1 - share, self.general)]
        (major_share, major), (minor_share, minor) = parts if share > 0.5 else reversed(parts)
        known = major_share * major.probability(features)
        if known + minor_share < floor:
            return 0
        return known + minor_share * minor.probability(features)


@dataclass(frozen=True, slots=True)
class Models:
    person: Model  # Is this name a person's?
    worth: Worth
    threshold: float


@cache
def shipped_models() -> Models:
    stored = json.loads(WEIGHTS_PATH.read_text(encoding="utf-8"))
    worth = Worth(**{name: Model(**model) for name, model in stored["worth"].items()})
    return Models(Model(**stored["person"]), worth, stored["threshold"])
