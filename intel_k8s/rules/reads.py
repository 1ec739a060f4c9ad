"""Which features rules look at, so that a master need not decode or keep the rest."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from intel_k8s.featureset import Features
from intel_k8s.rules.model import RuleSet
from intel_k8s.rules.outputs import split_reference

Names = frozenset[str] | None
"""None stands for all of them."""


@dataclass(frozen=True, slots=True)
class Reads:
    """By feature. A feature that is listed must stay present even with no element left, and so must each
    of its instances. One that is not listed is never read."""

    elements: Mapping[str, Names]
    """For flags and attributes."""
    instance_attributes: Mapping[str, Names]

    def narrow(self, features: Features) -> Features:
        """The part of `features` that gives the same results."""
        kept = Features()
        for feature, names in self.elements.items():
            if (flags := features.flags.get(feature)) is not None:
                kept.flags[feature] = flags if names is None else flags & names
            if (attributes := features.attributes.get(feature)) is not None:
                kept.attributes[feature] = _only(attributes, names)
        for feature, names in self.instance_attributes.items():
            if (instances := features.instances.get(feature)) is not None:
                kept.instances[feature] = [_only(instance, names) for instance in instances]
        return kept


def _only(values: dict[str, str], names: Names) -> dict[str, str]:
    return values if names is None else {name: values[name] for name in names if name in values}


def reads_of(rules: RuleSet, label_values: Iterable[str] = ()) -> Reads:
    """`label_values` are those of NodeFeatures' own labels, which may be `@` references too."""
    elements: dict[str, Names] = {}
    instance_attributes: dict[str, Names] = {}

    def add(reads: dict[str, Names], feature: str, names: Names) -> None:
        before = reads.get(feature, frozenset())
        reads[feature] = None if before is None or names is None else before | names

    values = list(label_values)
    for rule in rules.rules:
        values += [*rule.labels.values(), *rule.resources.values()]
        for term in rule.terms():
            names: Names = frozenset(name for name, _ in term.expressions or ())
            if term.name and names is not None:
                names = None if term.name.allowed is None else names | term.name.allowed
            add(elements, term.feature, names)
            # A template is handed each matching instance whole.
            add(
                instance_attributes,
                term.feature,
                None if rule.labels_template or rule.vars_template else names,
            )
        for feature in rule.template_references:
            add(elements, feature, None)
    for feature, element in filter(None, map(split_reference, values)):
        add(elements, feature, frozenset([element]))
    return Reads(elements, instance_attributes)
