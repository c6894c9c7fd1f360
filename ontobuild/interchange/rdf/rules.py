"""Tables from a property to the function that gives its encoded values for a record.

With such tables, the triples of a few properties are generated without computing the rest.
"""

from collections.abc import Callable, Container, Iterable, Iterator

from ontobuild.interchange.rdf.nodes import Triple, encode_string
from ontobuild.interchange.rdf.vocabulary import PROV_EQUIVALENTS, encode_name

type Rules[Record] = list[tuple[str, Callable[[Record], Iterable[str]]]]


def apply_rules[Record](
    rules: Rules[Record],
    records: Iterable[tuple[str, Record]],
    properties: Container[str] | None = None,
) -> Iterator[Triple]:
    """Yield the triples of each subject in turn, for the IRIs in `properties` or for all."""
    selected_rules = [
        (encode_name(name), get_values)
        for name, get_values in rules
        if properties is None or encode_name(name)[1:-1] in properties
    ]
    for subject, record in records if selected_rules else ():
        for predicate, get_values in selected_rules:
            for value in get_values(record):
                yield subject, predicate, value


def add_prov_rules[Record](rules: Rules[Record]) -> Rules[Record]:
    """Return `rules`, and a copy of each whose property has an equivalent in PROV-O."""
    copies = [(PROV_EQUIVALENTS[name], rule) for name, rule in rules if name in PROV_EQUIVALENTS]
    return rules + copies


def create_constant_rule(*nodes: str) -> Callable[[object], tuple[str, ...]]:
    """Return a rule that gives every record the values `nodes`."""
    return lambda _: nodes


def create_type_rule(name: str) -> tuple[str, Callable[[object], tuple[str, ...]]]:
    """Return the rule that gives every record the type with this prefixed name."""
    return "rdf:type", create_constant_rule(encode_name(name))


def encode_strings(*values: str) -> list[str]:
    """Return a literal for each distinct value that is not empty."""
    return [encode_string(value) for value in dict.fromkeys(values) if value]
