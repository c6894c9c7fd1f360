"""The directives and roles of docutils and Sphinx, which reStructuredText and MyST share.

Other generators give their code blocks the same names.
"""

import re

from ontobuild.ingest.markup.builder import Role

ADMONITION_DIRECTIVES = frozenset(
    {"attention", "caution", "danger", "error", "hint", "important", "note", "seealso", "tip",
     "warning", "impl-detail"}
)  # fmt: skip
"""The text after the name of one of these is content. That of any other is an argument."""
NON_PROSE_DIRECTIVES = frozenset(
    """autosummary bibliography code code-block code-cell comment contents default-role doctest
    eval-rst graphviz highlight image include index ipython jupyter-execute katex literalinclude
    math mermaid meta parsed-literal plantuml plot productionlist prompt python r raw role
    sourcecode testcleanup testcode testoutput testsetup toctree todo uml""".split()  # noqa: SIM905
)
_LINK_ROLES = frozenset({"any", "doc", "download", "numref", "ref", "term"})
_TEXT_ROLES = frozenset({"abbr", "guilabel", "menuselection", "sub", "sup"})
_CITATION_ROLES = ("cite", "footcite", "math", "eq")
_EXPLICIT_TARGET = re.compile(r"(?<=\S)\s+<[^<>]*>$")


def resolve_role(name: str, content: str) -> tuple[Role, str]:
    """Return how the role `name` displays `content`, and the visible text.

    >>> resolve_role("py:class", "~collections.deque") == (Role.CODE, "deque")
    True
    """
    if name.startswith(_CITATION_ROLES):
        return Role.INLINE, ""
    name = name.rpartition(":")[2]
    text = _EXPLICIT_TARGET.sub("", content)
    if text == content:
        text = text.rpartition(".")[2] if text.startswith("~") else text.lstrip("!.")
    if name in ("pep", "rfc"):
        return Role.LINK, f"{name.upper()} {text}" if text.isdecimal() else text
    if name == "dfn":
        return Role.STRONG, text
    if name in _TEXT_ROLES:
        return Role.INLINE, text
    return Role.LINK if name in _LINK_ROLES else Role.CODE, text
