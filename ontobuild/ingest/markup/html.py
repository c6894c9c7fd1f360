"""HTML and XHTML, without navigation, scripts and code blocks."""

import re
from collections import Counter

from msgspec.structs import replace
from selectolax.lexbor import LexborHTMLParser, LexborNode

from ontobuild.ingest import limits
from ontobuild.ingest.markup.builder import DocumentBuilder, Role
from ontobuild.ingest.markup.element_roles import HTML_ROLES, JATS_ROLES, parse_cell_span
from ontobuild.ingest.typography import normalize_title
from ontobuild.ingest.urls import redact_page_url, redact_title
from ontobuild.model.documents import Document, Origin
from ontobuild.model.errors import LimitError

# Crossref embeds prefixed JATS tags in its abstracts.
_ROLES = HTML_ROLES | {f"jats:{tag}": role for tag, role in JATS_ROLES.items()}
_HEADING_LEVELS = {f"h{level}": level for level in range(1, 7)} | {"jats:title": 2}
_NON_PROSE = (
    "script,style,noscript,template,pre,textarea,select,button,svg,math,iframe,object,canvas,rt,"
    "nav,menu,footer,dialog,body>header,del,[hidden],[aria-hidden=true],sup:has(a),"
    "aside:not([class*=admonition],[class*=note],[class*=callout],[class*=topic],[role=note]),"
    "[style*='display:none'],[style*='display: none'],[role=navigation],[role=menu],[role=menubar],"
    "[role=banner],[role=contentinfo],[role=search],[role=dialog],[role=doc-noteref],"
    "[role=doc-pagebreak],[epub\\:type~=noteref],[epub\\:type~=pagebreak],.pagenum,.pageno,"
    ".mw-editsection,.hatnote,.navbox,.references,.catlinks,.noprint,.math,.mw-jump-link,"
    ".skip-link,.sr-only,.visually-hidden,.headerlink,.hash-link,.header-anchor,.viewcode-link,"
    ".footnote-reference,.footnote-definition-label,.section-number,.admonition-title"
)
_BOILERPLATE_CLASS = re.compile(
    r"(?<![a-z])(?:nav|navbar|navigation|(?:sub|main|top)?menu|sidebar|footer|breadcrumbs?"
    r"|toc(?:tree)?|cookie[-_]?(?:banner|notice|consent|bar)|advert|ads|pagination|code-?block)"
    r"(?![a-z])",
    re.IGNORECASE,
)
_TAG = re.compile(r"<(/?)([a-zA-Z][^\s/<>]*)")
_VOID_TAGS = "area|base|br|col|embed|hr|img|input|link|meta|param|source|track|wbr"
_NON_NESTING_TAG = re.compile(f"{_VOID_TAGS}|a|dd|dt|li|option|p|path|td|th|tr")
_NESTED_ITEMS = ("ddli", "dtli", "lidd", "lidt")
_SELF_CLOSED_TAG = re.compile(rf"<(?!(?i:{_VOID_TAGS})\b)([a-zA-Z][\w:.-]*+)[^<>]*+(?<=/)>")


def parse_page(markup: str, origin: Origin) -> Document:
    """Return a whole page's document, with its own title and URL unless `origin` has them."""
    tree = _parse_tree(markup)
    title_node, link = tree.css_first("head title"), tree.css_first("link[rel=canonical][href]")
    url = origin.url or (redact_page_url(link.attrs.sget("href"), origin.document) if link else "")
    title = redact_title(normalize_title(title_node.text())) if title_node else ""
    _remove_boilerplate(tree)
    document = _build_document(tree, replace(origin, url=url), soft_breaks=False)
    # A <title> often adds the site's name to the first heading.
    if origin.title or not title or title.startswith(document.origin.title or "\n"):
        return document
    return replace(document, origin=replace(document.origin, title=title))


def parse_fragment(markup: str, origin: Origin, *, soft_breaks: bool = False) -> Document:
    """Return the document of HTML that is all content. `soft_breaks` is the builder's."""
    return _build_document(_parse_tree(markup), origin, soft_breaks)


def _parse_tree(markup: str) -> LexborHTMLParser:
    """Parse HTML that is within the limits, and remove what is never prose."""
    tag_count = markup.count("<")
    if tag_count > limits.MARKUP_TAGS:
        raise LimitError(f"a page has over {limits.MARKUP_TAGS:,} tags, the limit. Split it up.")
    # In XHTML <span/> is empty, but an HTML parser would put the rest of the page inside it.
    if "/>" in markup:
        markup = _SELF_CLOSED_TAG.sub(r"\g<0></\1>", markup)
    if tag_count > limits.MARKUP_DEPTH:
        _check_depth(markup)
    tree = LexborHTMLParser(markup)
    for node in reversed(tree.css(_NON_PROSE)):
        if node.tag not in ("html", "body"):
            _remove_node(node)
    return tree


def _build_document(tree: LexborHTMLParser, origin: Origin, soft_breaks: bool) -> Document:
    builder = DocumentBuilder(soft_breaks=soft_breaks)
    ancestors: list[LexborNode] = []
    node = tree.body.first_child if tree.body else None
    while node is not None or ancestors:
        if node is None:
            builder.end_element()
            node = ancestors.pop().next
            continue
        tag = node.tag or ""
        if tag == "-text":
            text = node.text_content or ""
            builder.add_text(text if soft_breaks else text.replace("\n", " "))
        elif tag == "br":
            builder.add_line_break()
        elif tag != "-comment":
            if tag in ("td", "th"):
                spans = (parse_cell_span(node.attrs.get(name)) for name in ("colspan", "rowspan"))
                builder.start_element(_ROLES[tag], 0, *spans)
            elif tag == "a" and "name" in node.attrs and "href" not in node.attrs:
                builder.start_element(Role.INLINE)
            else:
                builder.start_element(_ROLES.get(tag, Role.INLINE), _HEADING_LEVELS.get(tag, 0))
            ancestors.append(node)
            node = node.first_child
            continue
        node = node.next
    return builder.build(origin)


def _check_depth(markup: str) -> None:
    """Refuse deep nesting before parsing, whose time grows with the square of the depth."""
    open_counts: Counter[str] = Counter()
    depth = total_depth = 0
    previous = ""
    for closing, name in _TAG.findall(markup.lower()):
        nests = not _NON_NESTING_TAG.fullmatch(name) or previous + closing + name in _NESTED_ITEMS
        if nests and (open_counts[name] or not closing):
            step = -1 if closing else 1
            open_counts[name] += step
            depth += step
        previous = closing + name
        total_depth += depth
        if depth > limits.MARKUP_DEPTH or total_depth > 100 * limits.MARKUP_TAGS:
            raise LimitError(
                f"markup is nested over {limits.MARKUP_DEPTH:,} deep, or very deep throughout a "
                "long page, which is the limit. Save it as text."
            )


def _remove_boilerplate(tree: LexborHTMLParser) -> None:
    """Remove navigation that is identified only by a class name or by consisting of links."""
    paragraph_count = len(tree.css("p"))
    for node in reversed(tree.css("body :is(div,ul,ol,table,td,p,header):is([class],[id])")):
        if not _BOILERPLATE_CLASS.search(f"{node.attrs.get('class')} {node.id}"):
            continue
        # A wrapper such as <div class="has-sidebar"> contains the content itself.
        if not node.css_first("main,article,h1") and 2 * len(node.css("p")) <= paragraph_count:
            _remove_node(node)
    for node in reversed(tree.css(":is(ul,ol):not(li *):has(>li>a)")):
        if all(map(_is_link_item, node.iter())) and not _has_lead_in(node):
            _remove_node(node)


def _is_link_item(item: LexborNode) -> bool:
    tags = {child.tag for child in item.iter()}
    return tags <= {"a", "ul", "ol", "-comment"} and not item.text(deep=False).strip()


def _has_lead_in(node: LexborNode) -> bool:
    """Return whether a heading or a paragraph precedes a list of links, which is then content."""
    current: LexborNode | None = node
    for _ in range(8):
        if current is None:
            break
        previous = current.prev
        if previous is not None and previous.is_element_node:
            last = previous.last_child
            tags = {previous.tag, last.tag if last else None}
            return "p" in tags or not tags.isdisjoint(_HEADING_LEVELS)
        if previous is not None and (previous.text_content or "").rstrip().endswith(":"):
            return True
        current = previous or current.parent
    return False


def _remove_node(node: LexborNode) -> None:
    """Remove an inline element, or empty a block so that it still ends a line."""
    if _ROLES.get(node.tag or "") is Role.PARAGRAPH:
        while child := node.first_child:
            child.decompose(recursive=False)
    else:
        node.decompose(recursive=False)
