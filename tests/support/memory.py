"""A `Source` over a few sentences, read by the real extractor."""

from ontobuild.extraction.extractor import extract_mentions
from ontobuild.model.documents import Document, Origin
from ontobuild.model.labels import normalize_label
from ontobuild.sources.protocol import TitleHits


class MemorySource:
    """Each text is a `Document`, or a string that becomes a document of its own.

    With a `budget` it behaves like a search service: each new query, count or title costs one
    request. `requests` lists the requests, in order.
    """

    def __init__(self, texts, *, titles=(), budget=None):
        documents = [
            text if isinstance(text, Document) else Document(text, Origin(f"text{number}.txt"))
            for number, text in enumerate(texts)
        ]
        self.all_mentions = [m for document in documents for m in extract_mentions(document)]
        self.all_titles = [*titles, *(d.origin.title for d in documents if d.origin.title)]
        self.budget = budget
        self.requests = []

    def mentions(self, queries, *, request_budget=None, limit=None):
        limited = self.budget is not None and request_budget is not None
        start = len(self.requests)
        for query in queries:
            if limited and len(self.requests) - start >= request_budget:
                break
            self._record_request(("mentions", query))
        answered = [query for query in queries if self.answered(query)]
        return [m for m in self.all_mentions if any(query.matches(m) for query in answered)]

    def answered(self, query):
        return self.budget is None or ("mentions", query) in self.requests

    def count(self, query):
        if not self._record_request(("count", query)):
            return None
        return sum(map(query.matches, self.all_mentions))

    def titles(self, term):
        if not self._record_request(("titles", term)):
            return None
        matching_titles = [
            title for title in self.all_titles if f" {term} " in f" {normalize_label(title)} "
        ]
        return TitleHits(len(matching_titles), min(matching_titles, key=len, default=""))

    @property
    def requests_left(self):
        return None if self.budget is None else self.budget - len(self.requests)

    def _record_request(self, request):
        if self.budget is None or (self.requests_left and request not in self.requests):
            self.requests.append(request)
            return True
        return request in self.requests
