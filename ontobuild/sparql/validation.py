"""Reject a query that is malformed, too large, or would access anything but the taxonomy."""

import re
import secrets
from collections.abc import Mapping, Sequence
from itertools import accumulate, pairwise

from pyoxigraph import QuerySolutions, Store

from ontobuild.model.errors import QueryError
from ontobuild.sparql.lexer import MAX_LENGTH, Token, tokenize_query
from ontobuild.sparql.syntax_tree import SyntaxTree

# Both parsers recurse on brackets and on chains of operators, and would overflow the stack.
MAX_NESTING = 24
MAX_TOKENS = 2_000

_UPDATE_KEYWORDS = {"ADD", "CLEAR", "COPY", "CREATE", "DELETE", "DROP", "INSERT", "LOAD", "MOVE"}
_QUERY_FORMS = {"SELECT", "ASK", "CONSTRUCT", "DESCRIBE"}
_NESTING_CHANGE = dict.fromkeys("([{", 1) | dict.fromkeys(")]}", -1)
_MIDDLE_OF_SERVICE = re.compile(
    r"(?:r|\\u(?:0000)?00[57]2)(?=(?:v|\\u(?:0000)?00[57]6)(?:i|\\u(?:0000)?00[46]9))",
    re.IGNORECASE,
)


def validate_query(text: str, prefixes: Mapping[str, str]) -> tuple[list[Token], SyntaxTree]:
    """Return the tokens and syntax tree of a well-formed query over the taxonomy alone.

    Raises:
        QueryError: The query is malformed, exceeds a limit, or has an update, SERVICE or FROM.
    """
    if len(text) > MAX_LENGTH:
        raise QueryError(f"The query is longer than {MAX_LENGTH:,} characters. Split it up.")
    tokens = tokenize_query(text)
    _check_keywords({token.keyword for token in tokens})
    _check_size(tokens)
    check_with_oxigraph(text, prefixes)
    tree = SyntaxTree(tokens, prefixes)
    if tree.find_nodes("DatasetClause"):  # the lexer reads `FROM:a` as one prefixed name
        _check_keywords({"FROM"})
    return tokens, tree


def _check_keywords(keywords: set[str]) -> None:
    if updates := sorted(keywords & _UPDATE_KEYWORDS):
        raise QueryError(
            f"{updates[0]} is not allowed: queries only read. "
            "Change the taxonomy with `ontobuild accept` and `ontobuild reject`."
        )
    if external := sorted(keywords & {"SERVICE", "FROM"}):
        raise QueryError(
            f"{external[0]} is not allowed: a query can access only this taxonomy. Remove it."
        )


def _check_size(tokens: Sequence[Token]) -> None:
    depths = accumulate(_NESTING_CHANGE.get(token.text, 0) for token in tokens)
    if max(depths, default=0) > MAX_NESTING:
        raise QueryError(f"The query nests brackets more than {MAX_NESTING} deep. Flatten it.")
    token_count, in_values = 0, False
    for token in tokens:
        in_values = token.keyword == "VALUES" or (in_values and token.text != "}")
        token_count += not in_values
    if token_count > MAX_TOKENS:
        raise QueryError(
            f"The query has more than {MAX_TOKENS:,} terms, keywords and operators. "
            "Put long lists in VALUES."
        )


def check_with_oxigraph(text: str, prefixes: Mapping[str, str]) -> set[str]:
    """Have Oxigraph parse a copy of the query in which every "service" is misspelt.

    SERVICE is the only way for a query to make Oxigraph fetch anything, and no other parser can
    be trusted to find it wherever Oxigraph does. The misspelling leaves every string, name and
    comment valid and breaks only the keyword.

    Returns:
        The names of the variables that the query selects.

    Raises:
        QueryError: The query is malformed, or has a SERVICE clause.
    """
    marker = secrets.token_hex(8)
    probe = _MIDDLE_OF_SERVICE.sub(lambda match: match[0] + marker, text)
    try:
        result = Store().query(probe, prefixes=dict(prefixes))
    except SyntaxError as error:
        message = _describe_token_error(tokenize_query(text), prefixes)
        raise QueryError(message or _describe_syntax_error(error, probe, marker)) from error
    except (RuntimeError, ValueError) as error:
        raise QueryError(f"The query cannot run: {str(error).replace(marker, '')}.") from error
    variables = result.variables if isinstance(result, QuerySolutions) else ()
    return {variable.value.replace(marker, "") for variable in variables}


def _describe_token_error(tokens: Sequence[Token], prefixes: Mapping[str, str]) -> str | None:
    if _QUERY_FORMS.isdisjoint(token.keyword for token in tokens):
        return "This is not a SPARQL query: it has no SELECT, ASK, CONSTRUCT or DESCRIBE."
    declared = {name.text[:-1] for word, name in pairwise(tokens) if word.keyword == "PREFIX"}
    known = {*prefixes, *declared}
    for token in tokens:
        if token.kind == "name" and token.text.partition(":")[0] not in {*known, "_"}:
            choices = " ".join(f"{prefix}:" for prefix in sorted(known))
            return (
                f"The prefix of {token.text} is unknown. Declare it with PREFIX, or use {choices}"
            )
    return None


def _describe_syntax_error(error: SyntaxError, probe: str, marker: str) -> str:
    if not (position := re.match(r"error at (\d+):(\d+): (.*)", str(error), re.DOTALL)):
        return f"The query is not valid SPARQL: {error}"
    line = probe.split("\n")[int(position[1]) - 1]
    preceding = line[: int(position[2]) - 1].replace(marker, "")
    # Among the grammar's expectations, only those written as sentences help a reader.
    reasons = re.findall(r"[A-Z][A-Za-z]+(?: [A-Za-z*]+){3,}", position[3])
    advice = f"{reasons[0]}." if reasons else "Look for a missing term, bracket or full stop."
    return (
        f"The query is not valid SPARQL: parsing stopped at line {position[1]}, "
        f'column {len(preceding) + 1}, after "{preceding[-40:].strip()}". {advice}'
    )
