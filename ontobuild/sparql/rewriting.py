"""Rewrite a query before it runs: tag plain-string labels, and order the columns of `SELECT *`.

Labels carry `@en`, so by the standard `skos:prefLabel "cat"` matches nothing, which nobody means.
Storing both forms instead would double every row that selects a label.
"""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from rdflib import Variable

from ontobuild.interchange.rdf.vocabulary import LANGUAGE, expand_name
from ontobuild.sparql.lexer import Token
from ontobuild.sparql.syntax_tree import Node, SyntaxTree, get_rule, iterate_triples, list_children

_LABEL_PROPERTIES = {
    expand_name(name).value for name in ("skos:prefLabel", "skos:altLabel", "rdfs:label")
}
_CASE_FUNCTIONS = ("Builtin_LCASE", "Builtin_UCASE")  # both preserve the language tag


class Edit(NamedTuple):
    """A replacement for the characters from `start` to `end`."""

    start: int
    end: int
    text: str


def apply_edits(text: str, edits: Collection[Edit]) -> str:
    """Return `text` with these non-overlapping edits applied."""
    parts, offset = [], 0
    for edit in sorted(edits):
        parts += [text[offset : edit.start], edit.text]
        offset = edit.end
    return "".join([*parts, text[offset:]])


def expand_select_star(tokens: Sequence[Token], selected: Collection[str]) -> set[Edit]:
    """List the columns of `SELECT *` in order of appearance. Oxigraph sorts them by name."""
    names = dict.fromkeys(token.text[1:] for token in tokens if token.kind == "variable")
    columns = "".join(f" ?{name} " for name in names if name in selected)
    end = next(token.end for token in tokens if token.text == "*")
    return {Edit(end - 1, end, columns or "*")}


def tag_label_strings(tree: SyntaxTree) -> set[Edit]:
    """Append the language tag to each plain string that is matched against a label."""
    labels = list(_find_label_terms(tree))
    variables = {term for term in labels if isinstance(term, Variable)}
    labels += _find_compared_terms(tree, variables)
    labels += _find_assigned_terms(tree, variables)
    offsets = {
        int(term.string)
        for term in labels
        if get_rule(term) == "literal" and term.keys() == {"string"} and term.string.isdigit()
    }
    return {Edit(offset, offset, f"@{LANGUAGE} ") for offset in offsets}


def _find_label_terms(tree: SyntaxTree) -> Iterator[Node]:
    for block in tree.find_nodes("TriplesBlock"):
        for subject, path, value in iterate_triples(block):
            if _ends_at_label(tree, path, inverse=False):
                yield value
            if _ends_at_label(tree, path, inverse=True):
                yield subject


def _ends_at_label(tree: SyntaxTree, path: Node, *, inverse: bool) -> bool:
    """Return whether `path`, followed backwards if `inverse`, can end with a label property."""
    match get_rule(path):
        case "PathAlternative":
            return any(_ends_at_label(tree, part, inverse=inverse) for part in path.part)
        case "PathSequence":
            return _ends_at_label(tree, path.part[0 if inverse else -1], inverse=inverse)
        case "PathEltOrInverse":
            return _ends_at_label(tree, path.part, inverse=not inverse)
        case "PathElt":
            return _ends_at_label(tree, path.part, inverse=inverse)
    return not inverse and tree.resolve_iri(path) in _LABEL_PROPERTIES


def _find_compared_terms(tree: SyntaxTree, variables: set[Variable]) -> Iterator[Node]:
    def is_label(operand: Node) -> bool:
        if get_rule(operand) in _CASE_FUNCTIONS:
            return is_label(_unwrap_expression(operand.arg))
        return isinstance(operand, Variable) and operand in variables

    for comparison in tree.find_nodes("RelationalExpression"):
        if comparison.op in ("=", "!=", "IN", "NOT IN"):
            right = comparison.other
            others = [right] if get_rule(right) else list_children(right)
            left, *operands = map(_unwrap_expression, [comparison.expr, *others])
            if is_label(left):
                yield from operands
            elif any(map(is_label, operands)):
                yield left


def _find_assigned_terms(tree: SyntaxTree, variables: set[Variable]) -> Iterator[Node]:
    for binding in tree.find_nodes("Bind", "vars"):
        if (binding.evar or binding.var) in variables:
            yield _unwrap_expression(binding.expr)
    for table in tree.find_nodes("InlineData", "ValuesClause"):
        for row in table.value or ():
            cells = [row] if get_rule(row) else list_children(row)
            columns = zip(table.var or (), cells, strict=False)
            yield from (cell for variable, cell in columns if variable in variables)


def _unwrap_expression(node: Node) -> Node:
    """Skip the nodes that the grammar adds for each precedence level without an operator."""
    while (get_rule(node) or "").endswith("Expression") and node.keys() == {"expr"}:
        node = node.expr
    return node
