"""The server's routes."""

from collections.abc import Callable
from pathlib import Path
from typing import Literal

import msgspec
from flask import Flask, Response, abort, request
from werkzeug.exceptions import HTTPException

from ontobuild.explorer.data import encode_details, encode_outline
from ontobuild.explorer.page import render_live_page
from ontobuild.explorer.server.access_control import restrict_to_same_origin
from ontobuild.explorer.server.query_runner import QueryAbortedError, QueryRunner
from ontobuild.model.decisions import Decision
from ontobuild.model.errors import OntobuildError, ProjectError, UnknownTermError
from ontobuild.storage.project import editing
from ontobuild.storage.project.file import begin_read
from ontobuild.storage.project.inspection import read_explanation
from ontobuild.storage.project.persistence import get_revision, load
from ontobuild.storage.project.subgraph import SubgraphReader
from ontobuild.taxonomy.outcome import Outcome

MAX_REQUEST_BYTES = 2 << 20
_MAX_REVIEW_ITEMS = 1000


class _CurationRequest(msgspec.Struct, forbid_unknown_fields=True):
    """A curation command from the page."""

    command: Literal[
        "accept",
        "reject",
        "add",
        "rename",
        "merge",
        "define",
        "add synonym",
        "remove synonym",
        "retype",
    ]
    term: str
    other: str | None = None
    named: bool = False

    def run(self, project: Path) -> Outcome:
        if self.command == "reject":
            return editing.reject_term_or_link(project, self.term, self.other)
        if self.command == "add":
            return editing.add_term(project, self.term, self.other or "", named=self.named)
        if self.command == "retype":
            return editing.set_named(project, self.term, named=self.named)
        commands: dict[str, Callable[[Path, str, str], Outcome]] = {
            "accept": editing.accept_link,
            "rename": editing.rename_term,
            "merge": editing.merge_terms,
            "define": editing.define_term,
            "add synonym": editing.add_synonym,
            "remove synonym": editing.remove_synonym,
        }
        return commands[self.command](project, self.term, self.other or "")


def create_app(project: Path, query_runner: QueryRunner) -> Flask:
    """Return the app: the page at /, its JSON at /api, and the SPARQL endpoint at /sparql."""
    app = Flask(__name__, static_folder=None)
    app.config.update(MAX_CONTENT_LENGTH=MAX_REQUEST_BYTES, MAX_FORM_MEMORY_SIZE=MAX_REQUEST_BYTES)
    restrict_to_same_origin(app)
    app.register_error_handler(OntobuildError, _create_error_response)
    app.register_error_handler(msgspec.DecodeError, _create_error_response)
    app.register_error_handler(HTTPException, _create_error_response)
    app.add_url_rule("/", "page", render_live_page)

    @app.get("/api/revision")
    def get_current_revision() -> Response:
        return _create_json_response(get_revision(project))

    @app.get("/api/outline")
    def get_outline() -> Response:
        taxonomy = load(project, evidence=False)
        queue = editing.read_review_queue(taxonomy)
        review = {"total": len(queue), "queue": queue[:_MAX_REVIEW_ITEMS]}
        return _create_json_response(
            {"outline": msgspec.Raw(encode_outline(taxonomy)), "review": review}
        )

    @app.get("/api/details")
    def get_details() -> Response:
        with begin_read(project) as db:
            reader, labels = SubgraphReader(db), [request.args["term"]]
            terms, links = reader.read_terms("label", labels), reader.read_outgoing_links(labels)
        return _create_json_response(msgspec.Raw(encode_details(terms, links)))

    @app.get("/api/absence")
    def explain_absence() -> Response:
        try:
            explanation = read_explanation(project, request.args["term"])
        except UnknownTermError as error:
            return _create_json_response({"reason": str(error)})
        return _create_json_response(
            {"label": explanation.label, "reason": f"Left out: {explanation.left_out}"}
        )

    @app.post("/api/decide")
    def apply_decision() -> Response:
        return _create_outcome_response(
            msgspec.json.decode(_read_json_body(), type=_CurationRequest).run(project)
        )

    @app.post("/api/undo")
    def undo_decision() -> Response:
        return _create_outcome_response(
            editing.undo_decision(project, msgspec.json.decode(_read_json_body(), type=Decision))
        )

    @app.route("/sparql", methods=["GET", "POST"])
    def run_query() -> Response:
        response = query_runner.run_query(_read_query(), request.headers.get("Accept", "*/*"))
        return Response(response.body, content_type=response.media_type)

    return app


def _read_query() -> str:
    """Return the query of a GET request, a form POST or a direct POST."""
    if "update" in request.values or request.mimetype == "application/sparql-update":
        abort(403, "This endpoint is read-only. Change the taxonomy on the page or by command.")
    if request.mimetype == "application/sparql-query":
        return request.get_data(as_text=True)
    queries = request.values.getlist("query")
    if len(queries) != 1:
        abort(400, 'Send one "query" parameter, or POST the query as application/sparql-query.')
    return queries[0]


def _read_json_body() -> bytes:
    # A form cannot send this type, and a cross-origin script fails the CORS preflight.
    if request.mimetype != "application/json":
        abort(415, "Send application/json.")
    return request.get_data()


def _create_json_response(value: object) -> Response:
    return Response(msgspec.json.encode(value), content_type="application/json")


def _create_outcome_response(outcome: Outcome) -> Response:
    return _create_json_response({"message": str(outcome), "decision": outcome.decision})


def _create_error_response(error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return Response(error.description, error.code, mimetype="text/plain")
    if isinstance(error, QueryAbortedError):
        status = 500  # the SPARQL 1.1 Protocol reserves 400 for malformed queries
    else:
        status = 503 if isinstance(error, ProjectError) else 400
    return Response(str(error), status, mimetype="text/plain")
