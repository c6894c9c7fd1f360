"""The namespaces that the readers know, and the mapping between OBO identifiers and IRIs."""

import re
from collections.abc import Mapping

from ontobuild.model.identifiers import OBO_NAMESPACE, percent_encode

W3 = "http://www.w3.org/"
RDF = f"{W3}1999/02/22-rdf-syntax-ns#"
RDFS = f"{W3}2000/01/rdf-schema#"
OWL = f"{W3}2002/07/owl#"
SKOS = f"{W3}2004/02/skos/core#"
SKOS_XL = f"{W3}2008/05/skos-xl#"
XSD = f"{W3}2001/XMLSchema#"
ISO_25964 = "http://purl.org/iso25964/skos-thes#"
DCTERMS = "http://purl.org/dc/terms/"
OBO = OBO_NAMESPACE
OBO_IN_OWL = "http://www.geneontology.org/formats/oboInOwl#"

OBO_DEFINITION = f"{OBO}IAO_0000115"
OBO_REPLACED_BY = f"{OBO}IAO_0100001"
MAPPING_RELATIONS = {
    **{f"{SKOS}{name}Match": name for name in ("exact", "close", "broad", "narrow", "related")},
    f"{OWL}equivalentClass": "exact",
    f"{OWL}sameAs": "exact",
    f"{OBO_IN_OWL}hasDbXref": "xref",
}
"""The value of `Mapping.relation` for each property."""

_BUILT_IN_PREFIXES = {
    "rdf": RDF,
    "rdfs": RDFS,
    "owl": OWL,
    "skos": SKOS,
    "xsd": XSD,
    "oboInOwl": OBO_IN_OWL,
}
_NOT_IN_IRI = re.compile(r"[^\w\-.~:/?#@!$&'()*+,;=%]|%(?![0-9A-Fa-f]{2})")
_OBO_IRI = re.compile(rf"{re.escape(OBO)}([A-Za-z][A-Za-z\d_]*)_(\d+)")


def expand_obo_identifier(
    identifier: str, prefixes: Mapping[str, str], ontology_name: str = ""
) -> str:
    """Return the IRI of an identifier, by section 5.9 of the OBO 1.4 specification.

    >>> expand_obo_identifier("CL:0000000", {})
    'http://purl.obolibrary.org/obo/CL_0000000'
    >>> expand_obo_identifier("z:1", {"z": "urn:zoo:"}), expand_obo_identifier("urn:zoo:a b", {})
    ('urn:zoo:1', 'urn:zoo:a%20b')
    """
    prefix, colon, local = identifier.partition(":")
    if not colon:
        iri = f"{OBO}{ontology_name}#{identifier.replace('#', '%23')}"
    elif local.startswith("//") or prefix == "urn":
        iri = identifier
    else:
        iri = (prefixes.get(prefix) or _BUILT_IN_PREFIXES.get(prefix) or f"{OBO}{prefix}_") + local
    return _NOT_IN_IRI.sub(percent_encode, iri)


def contract_obo_iri(iri: str) -> str | None:
    """Return the CURIE of an OBO Foundry term's IRI, or None for any other IRI."""
    match = _OBO_IRI.fullmatch(iri)
    return match and f"{match[1]}:{match[2]}"


def get_local_name(iri: str) -> str:
    """Return the last segment of an IRI or CURIE."""
    return re.split("[#/:]", iri.rstrip("#/"))[-1]
