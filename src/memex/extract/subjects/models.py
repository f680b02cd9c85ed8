"""The trained models, evaluated in plain Python. training/train.py writes their weights."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from math import exp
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
        total = self.bias + sum(self.weights.get(name, 0) * features[name] for name in features)
        for node in self.trees:
            while isinstance(node, list):
                node = node[2] if features.get(node[0], 0) <= node[1] else node[3]
            total += node
        return 1 / (1 + exp(min(-total, 50)))


@dataclass(frozen=True, slots=True)
class Worth:
    """Whether a candidate deserves a page: technical writing prizes terms, other prose names."""

    is_technical: Model
    technical: Model
    general: Model

    def probability(self, features: Mapping[str, float]) -> float:
        share = self.is_technical.probability(features)
        technical = self.technical.probability(features)
        return share * technical + (1 - share) * self.general.probability(features)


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
