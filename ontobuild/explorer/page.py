"""The explorer: one HTML file that holds its own style, script and data."""

import base64
import hashlib
import html
from importlib.resources import files
from string import Template

from ontobuild.explorer.data import encode_details, encode_outline
from ontobuild.model.taxonomy import Taxonomy

_STYLES = ("theme", "layout", "lists", "term")
# The scripts share one scope, and each may use those before it.
_SCRIPTS = (
    "dom",
    "hierarchy",
    "backend",
    "list",
    "tree",
    "search",
    "neighbourhood",
    "evidence",
    "curation",
    "term",
    "review",
    "query",
    "main",
)


def render_page(taxonomy: Taxonomy) -> str:
    """Return a self-contained page, whose content security policy allows no connection."""
    data = _render_data_block("outline", encode_outline(taxonomy))
    data += _render_data_block("details", encode_details(taxonomy.terms, taxonomy.links))
    return _render_template(f"{taxonomy.root} · ontobuild", data, connect_source="'none'")


def render_live_page() -> str:
    """Return the page without data, which it requests from the server."""
    return _render_template("ontobuild", "", connect_source="'self'")


def _render_template(title: str, data: str, connect_source: str) -> str:
    style = "\n".join(_read_asset(f"{name}.css") for name in _STYLES)
    script = "\n".join(_read_asset(f"{name}.js") for name in _SCRIPTS)
    policy = (
        f"default-src 'none'; style-src {_compute_csp_hash(style)}; "
        f"script-src {_compute_csp_hash(script)}; "
        f"connect-src {connect_source}; img-src data:; base-uri 'none'; form-action 'none'; "
        "require-trusted-types-for 'script'"
    )
    return Template(_read_asset("page.html")).substitute(
        title=html.escape(title), policy=policy, style=style, data=data, script=script
    )


def _read_asset(name: str) -> str:
    return (files(__package__) / "assets" / name).read_text(encoding="utf-8")


def _compute_csp_hash(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"


def _render_data_block(name: str, json: bytes) -> str:
    # Without a "<", no sentence can end the element or open a comment in it.
    text = json.replace(b"<", rb"\u003c").decode()
    return f'<script type="application/json" id="{name}-data">{text}</script>\n'
