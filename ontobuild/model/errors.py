"""Errors that a user can correct. Each message names the cause and a remedy."""


class OntobuildError(Exception):
    """Base of every expected failure. The command line prints it and exits with status 2."""


class InputError(OntobuildError):
    """A file, path or argument cannot be used."""


class LimitError(InputError):
    """An input exceeds a documented limit of size, nesting or rate."""


class NothingLearnedError(OntobuildError):
    """The text contains no evidence for the root."""


class UnknownTermError(OntobuildError):
    """The taxonomy has no such term or link."""


class ProjectError(OntobuildError):
    """A project file is missing, damaged, too new, or not to be overwritten."""


class CycleError(OntobuildError):
    """A link would make a term its own ancestor."""


class QueryError(OntobuildError):
    """A SPARQL query is malformed, not allowed or too slow."""


class ServiceError(OntobuildError):
    """A search service, a model download or a Neo4j server failed."""
