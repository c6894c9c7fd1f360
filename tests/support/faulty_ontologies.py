"""Small model-written ontologies with known faults, for validation."""

from ontobuild.api.importing import import_ontology

EX = "https://example.org/zoo/"
PREFIXES = f"""
@prefix : <{EX}> .
@prefix dcterms: <http://purl.org/dc/terms/> .
@prefix obo: <http://purl.obolibrary.org/obo/> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix skosxl: <http://www.w3.org/2008/05/skos-xl#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
"""
HEADER = """
:zoo a owl:Ontology ; dcterms:title "Zoo" ; dcterms:description "Animals." ;
    dcterms:license <https://creativecommons.org/publicdomain/zero/1.0/> .
dcterms:title a owl:AnnotationProperty . dcterms:description a owl:AnnotationProperty .
dcterms:license a owl:AnnotationProperty .
"""
PARENTS = {
    "mammal": "animal",
    "fish": "animal",
    "pet": "animal",
    "herbivore": "animal",
    "whale": "mammal",
    "orca": "whale",
    "beluga": "whale",
    "cat": "mammal",
    "kitten": "cat",
    "trout": "fish",
    "shark": "fish",
}
HIERARCHY = ':animal a owl:Class ; rdfs:label "animal" .\n' + "".join(
    f':{name} a owl:Class ; rdfs:label "{name}" ; rdfs:subClassOf :{parent} .\n'
    for name, parent in PARENTS.items()
)
DISJOINTNESS = ":mammal owl:disjointWith :fish ."
DIET = """
:eats a owl:ObjectProperty ; rdfs:label "eats" .
:plant a owl:Class ; rdfs:label "plant" ; owl:disjointWith :animal .
:herbivore rdfs:subClassOf [ a owl:Restriction ; owl:onProperty :eats ; owl:allValuesFrom :plant ] .
:cat rdfs:subClassOf [ a owl:Restriction ; owl:onProperty :eats ; owl:someValuesFrom :trout ] .
"""
"""With these, a cat that is a herbivore is a contradiction that no path of links shows."""

OBSOLETE = ':dodo a owl:Class ; rdfs:label "obsolete dodo" ; owl:deprecated true .'
ROBOT_FAULTS = {
    "deprecated_boolean_datatype": (':cat owl:deprecated "yes" .', {"cat"}),
    "deprecated_class_reference": (f"{OBSOLETE} :dodo owl:disjointWith :fish .", {"dodo"}),
    "deprecated_property_reference": (
        ':ate a owl:ObjectProperty ; rdfs:label "obsolete ate" ; owl:deprecated true .'
        ':chewed a owl:ObjectProperty ; rdfs:label "chewed" ; rdfs:subPropertyOf :ate .',
        {"ate"},
    ),
    "duplicate_definition": (
        ':orca obo:IAO_0000115 "A whale." . :beluga obo:IAO_0000115 "A whale." .',
        {"orca", "beluga"},
    ),
    "duplicate_label": (
        ':minnow a owl:Class ; rdfs:label "trout" ; rdfs:subClassOf :fish .',
        {"minnow", "trout"},
    ),
    "illegal_use_of_built_in_vocabulary": (
        'rdf:type rdfs:label "is a" .',
        {"http://www.w3.org/1999/02/22-rdf-syntax-ns#type"},
    ),
    "label_formatting": (
        r':eel a owl:Class ; rdfs:label "e\tel" ; rdfs:subClassOf :fish .',
        {"eel"},
    ),
    "label_whitespace": (':cod a owl:Class ; rdfs:label "cod " ; rdfs:subClassOf :fish .', {"cod"}),
    "missing_label": (":ray a owl:Class ; rdfs:subClassOf :fish .", {"ray"}),
    "misused_obsolete_label": (
        ':carp a owl:Class ; rdfs:label "Obsolete carp" ; rdfs:subClassOf :fish .',
        {"carp"},
    ),
    "misused_replaced_by": (":shark obo:IAO_0100001 :fish .", {"shark"}),
    "multiple_definitions": (':pet obo:IAO_0000115 "A companion.", "A tame animal." .', {"pet"}),
    "multiple_equivalent_class_definitions": (
        ":kitten owl:equivalentClass [ a owl:Class ; owl:intersectionOf (:cat :pet) ],"
        "[ a owl:Class ; owl:intersectionOf (:cat :herbivore) ] .",
        {"kitten"},
    ),
    "multiple_labels": (':whale rdfs:label "cetacean" .', {"whale"}),
}
"""For each of ROBOT's rules: triples that break it alone, and the entities that it then names."""

OBO = """format-version: 1.4
ontology: zoo
property_value: http://purl.org/dc/terms/description "Animals." xsd:string
property_value: http://purl.org/dc/terms/license "CC0" xsd:string
property_value: http://purl.org/dc/terms/title "Zoo" xsd:string

[Term]
id: ZOO:1
name: animal

[Term]
id: ZOO:2
name: mammal
is_a: ZOO:1
disjoint_from: ZOO:3

[Term]
id: ZOO:3
name: fish
is_a: ZOO:1

[Term]
id: ZOO:4
name: whale
is_a: ZOO:2

[Term]
id: ZOO:5
name: suckler
is_a: ZOO:1
relationship: suckles ZOO:1

[Typedef]
id: suckles
name: suckles
domain: ZOO:2
""" + "".join(
    f"\n[Typedef]\nid: http://purl.org/dc/terms/{name}\nname: {name}\nis_metadata_tag: true\n"
    for name in ("description", "license", "title")
)


def import_text(directory, text, name="zoo.ttl"):
    """Import `text` as a file called `name`, and return the project's path."""
    path = directory / name
    path.write_text(text if name.endswith((".obo", ".csv")) else PREFIXES + text, encoding="utf-8")
    import_ontology(path, path.with_suffix(".db"))
    return path.with_suffix(".db")


def import_zoo(directory, *extra_triples, name="zoo.ttl"):
    """Import the OWL hierarchy with a complete header and `extra_triples`."""
    return import_text(directory, "\n".join((HEADER, HIERARCHY, *extra_triples)), name)
