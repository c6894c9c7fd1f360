"""The protocols of Wikipedia's search, SearXNG and infini-gram, over any (title, text) pages."""

import html
import json
import re
import sqlite3
from urllib.parse import quote

from tests.support.standin import Response

_WORD = re.compile(r"[^\W_]+")


class FullText:
    """Phrase search that ignores case and punctuation, with one fragment per page."""

    def __init__(self, pages, path=":memory:"):
        self._db = sqlite3.connect(path, check_same_thread=False)
        self._db.execute("CREATE VIRTUAL TABLE IF NOT EXISTS page USING fts5(title, text)")
        if not self._db.execute("SELECT 1 FROM page LIMIT 1").fetchone():
            with self._db:
                self._db.executemany("INSERT INTO page VALUES (?, ?)", pages)

    def search(self, quoted_phrase, offset, limit, size):
        """The number of pages, and (id, title, before, match, after) for those asked for."""
        words = _WORD.findall(re.fullmatch(r'"([^"*?~\\]+)"', quoted_phrase)[1])
        ranked = self._db.execute(
            "SELECT rowid FROM page WHERE page MATCH ? ORDER BY bm25(page, 5, 1), rowid",
            [f'"{" ".join(words)}"'],
        ).fetchall()
        phrase = re.compile(r"\b" + r"[\W_]+".join(words) + r"\b", re.IGNORECASE)
        hits = []
        for row in ranked[offset : offset + limit]:
            title, text = self._db.execute("SELECT * FROM page WHERE rowid = ?", row).fetchone()
            hits.append((row[0], title, *_extract_fragment(text, phrase.search(text), size)))
        return len(ranked), hits


def _extract_fragment(text, match, size):
    start, end = match.span() if match else (0, 0)
    left = max(0, start - (size - (end - start)) // 2)
    before, after = text[left:start], text[end : left + size]
    if left:
        before = before.partition(" ")[2]
    if left + size < len(text):
        after = after.rpartition(" ")[0]
    return [re.sub(r"\s+", " ", part) for part in (before, text[start:end], after)]


def create_wikipedia_handler(index, *, long_snippets=False):
    """The Action API with CirrusSearch, which optionally honours `cirrusFragmentSize`."""

    def respond(request):
        fields = request.fields
        if request.path != "/w/api.php":
            return Response("<html>Not Found</html>", 404)
        if len(fields["srsearch"]) > 300:
            return Response({"error": {"code": "cirrussearch-query-too-long", "info": "Too long."}})
        offset, limit = int(fields.get("sroffset", 0)), min(int(fields.get("srlimit", 10)), 500)
        size = int(fields.get("cirrusFragmentSize", 150)) if long_snippets else 150
        total, hits = index.search(fields["srsearch"], offset, limit, size)
        results = [
            {"ns": 0, "title": title, "pageid": number, "snippet": _highlight(*fragment)}
            for number, title, *fragment in hits
        ]
        body = {"query": {"searchinfo": {"totalhits": total}, "search": results}}
        if "cirrusFragmentSize" in fields:
            body["warnings"] = {"main": {"warnings": "Unrecognized parameter: cirrusFragmentSize."}}
        if offset + limit < total:
            body["continue"] = {"sroffset": offset + limit, "continue": "-||"}
        return Response(body)

    return respond


def _highlight(before, match, after):
    marked = (f'<span class="searchmatch">{html.escape(word)}</span>' for word in match.split())
    return html.escape(before) + " ".join(marked) + html.escape(after)


def create_searxng_handler(index, page_size=20):
    """Merged pages of results, with no count."""

    def respond(request):
        if request.path != "/search" or request.fields.get("format") != "json":
            return Response("<html>Forbidden</html>", 403)
        offset = (int(request.fields["pageno"]) - 1) * page_size
        _, hits = index.search(request.fields["q"], offset, page_size, 200)
        results = [
            {"url": _build_url(title), "title": title, "content": "".join(fragment) + " ..."}
            for _, title, *fragment in hits
        ]
        return Response(
            {"query": request.fields["q"], "results": results, "unresponsive_engines": []}
        )

    return respond


def _build_url(title):
    return f"https://example.org/{quote(title)}"


def create_infinigram_handler(pages):
    """Two shards of case-sensitive occurrences, ranked by the text that follows them."""
    shards = [pages[0::2], pages[1::2]]
    # Ranks are stable, as in a suffix array, but are assigned lazily.
    ranked = [[], []]
    segments = {}

    def rank_occurrences(shard, phrase):
        pattern = re.compile(r"(?<!\w)" + re.escape(phrase))
        found = sorted(
            (text[match.start() :][:200], number, match.start())
            for number, (_, text) in enumerate(shards[shard])
            if phrase in text
            for match in pattern.finditer(text)
        )
        ranked[shard] += found
        return len(ranked[shard]) - len(found), len(ranked[shard])

    def respond(request):
        fields = dict(request.fields)
        index, kind, phrase = fields.pop("index"), fields.pop("query_type"), fields.pop("query")
        if not index.startswith("v4_"):
            return Response({"error": f"[Flask] Invalid index: {index}"}, 400)
        if fields.keys() != {"find": set(), "get_doc_by_rank": {"s", "rank", "max_disp_len"}}[kind]:
            return Response({"error": "[Flask] Internal server error"}, 500)
        if kind == "find":
            if phrase not in segments:
                segments[phrase] = [rank_occurrences(shard, phrase) for shard in (0, 1)]
            count = sum(end - start for start, end in segments[phrase])
            return Response({"cnt": count, "segment_by_shard": segments[phrase], "latency": 1.0})
        _, number, start = ranked[fields["s"]][fields["rank"]]
        title, text = shards[fields["s"]][number]
        context_length = 2 * fields["max_disp_len"]  # Half the window, at four characters a token.
        return Response(
            {
                "doc_ix": 2 * number + fields["s"],
                "blocked": False,
                "metadata": json.dumps({"path": "a.jsonl", "metadata": {"url": _build_url(title)}}),
                "spans": [[text[max(0, start - context_length) : start + context_length], None]],
            }
        )

    return respond
