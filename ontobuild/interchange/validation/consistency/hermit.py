"""Run the HermiT reasoner that owlready2 ships, with a time limit and a memory limit.

owlready2's own `sync_reasoner` has no timeout and starts a JVM for each question, so HermiT's
command line is called directly.
"""

import os
import re
import subprocess
import tempfile
import time
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path

from pyoxigraph import Literal

from ontobuild.filesystem import find_java_executable
from ontobuild.interchange.validation.consistency.axioms import Axiom
from ontobuild.interchange.validation.triple_index import (
    Node,
    Triple,
    TripleIndex,
    expand_node,
    is_blank,
    is_builtin,
)

_MAX_HEAP_MEGABYTES = 1024
_JVM_OPTIONS = (f"-Xmx{_MAX_HEAP_MEGABYTES}m", "-Xss16m", "-XX:+UseSerialGC")
_SMALL_AXIOM_COUNT = 2000
_DECLARATIONS = ("owl:Class", "owl:ObjectProperty", "owl:DatatypeProperty", "rdfs:Datatype")
_INCONSISTENT = "InconsistentOntologyException"


class ReasonerError(Exception):
    """The reasoner gave no answer. The message is a sentence with the cause and a remedy."""


class Hermit:
    """Answers questions about subsets of one graph's axioms, for `timeout` seconds in all."""

    def __init__(self, graph: TripleIndex, timeout: float) -> None:
        self._graph = graph
        self._timeout = timeout
        self._deadline = time.monotonic() + timeout
        self._numbers: dict[str, int] = {}

    def find_unsatisfiable_classes(self, axioms: Sequence[Axiom]) -> list[str] | None:
        """Return the unsatisfiable classes, or None if the axioms are inconsistent."""
        output, is_inconsistent = self._run_command("--unsatisfiable", [axioms])
        if is_inconsistent:
            return None
        if "owl:Nothing" not in output:
            raise ReasonerError(f"HermiT printed no result: {output[:200]!r}.")
        nodes = list(self._numbers)
        return sorted(nodes[int(number)] for number in re.findall(r"<urn:entity:(\d+)>", output))

    def count_consistent_sets(self, axiom_sets: Sequence[Sequence[Axiom]]) -> int:
        """Return the number of sets before the first inconsistent one, using one JVM."""
        output, is_inconsistent = self._run_command("--consistency", axiom_sets)
        count = output.count(" is satisfiable.")
        if not is_inconsistent and count != len(axiom_sets):
            raise ReasonerError(f"HermiT printed no result: {output[:200]!r}.")
        return count

    def check_satisfiability(
        self, entity: str, axiom_sets: Sequence[Sequence[Axiom]]
    ) -> list[bool]:
        """Return whether the class is satisfiable under each consistent set, using one JVM."""
        output, _ = self._run_command(f"--consistency={self._serialize_node(entity)}", axiom_sets)
        answers = re.findall(r" is (not )?satisfiable\.", output)
        if len(answers) != len(axiom_sets):
            raise ReasonerError(f"HermiT printed no result: {output[:200]!r}.")
        return [not negation for negation in answers]

    def _run_command(self, action: str, axiom_sets: Sequence[Sequence[Axiom]]) -> tuple[str, bool]:
        """Return the standard output, and whether HermiT stopped at an inconsistent set."""
        hermit_directory = files("owlready2") / "hermit"
        class_path = os.pathsep.join((str(hermit_directory), str(hermit_directory / "HermiT.jar")))
        command = [_find_java(), *_JVM_OPTIONS, "-cp", class_path]
        if max(map(len, axiom_sets)) < _SMALL_AXIOM_COUNT:
            command.append("-XX:TieredStopAtLevel=1")  # halves the CPU time of a short run
        command += [
            "org.semanticweb.HermiT.cli.CommandLine",
            "--ignoreUnsupportedDatatypes",
            action,
        ]
        with tempfile.TemporaryDirectory(prefix="ontobuild-") as directory:
            for index, axioms in enumerate(axiom_sets):
                path = Path(directory, f"{index}.ttl")
                path.write_text(self._serialize_axioms(axioms), encoding="utf-8")
                command.append(path.as_uri())
            try:
                process = subprocess.run(
                    command,
                    capture_output=True,
                    text=True,
                    errors="replace",
                    timeout=self._deadline - time.monotonic(),
                )
            except subprocess.TimeoutExpired:
                raise ReasonerError(
                    f"HermiT did not finish in {self._timeout:g} s. Increase `timeout`."
                ) from None
        if _INCONSISTENT in process.stderr:
            return process.stdout, True
        if "OutOfMemoryError" in process.stderr:
            raise ReasonerError(
                f"HermiT needs more than {_MAX_HEAP_MEGABYTES} MB for this ontology. "
                "Export it as OWL and use an EL reasoner, such as ELK."
            )
        if process.returncode or "Exception" in process.stderr:
            lines = (process.stderr + process.stdout).strip().splitlines() or ["no output"]
            raise ReasonerError(f"HermiT failed: {self._restore_iris(lines[0]).rstrip('.')}.")
        return process.stdout, False

    def _serialize_axioms(self, axioms: Sequence[Axiom]) -> str:
        triples: list[Triple] = [
            (entity, "rdf:type", declaration)
            for entity in sorted(set().union(*(axiom.signature for axiom in axioms)))
            for declaration in self._graph.get_values(entity, "rdf:type")
            if declaration in _DECLARATIONS
        ]
        triples += dict.fromkeys(triple for axiom in axioms for triple in axiom.triples)
        triples.append(("ontology", "rdf:type", "owl:Ontology"))
        return "".join(f"{' '.join(map(self._serialize_node, triple))} .\n" for triple in triples)

    def _serialize_node(self, node: Node) -> str:
        """Replace an IRI with a number: HermiT's parser rejects some, and none can be fetched."""
        if isinstance(node, Literal):
            return str(node)
        if is_builtin(node):
            return f"<{expand_node(node)}>"
        number = self._numbers.setdefault(node, len(self._numbers))
        return f"_:node{number}" if is_blank(node) else f"<urn:entity:{number}>"

    def _restore_iris(self, text: str) -> str:
        nodes = list(self._numbers)
        return re.sub(r"urn:entity:(\d+)", lambda match: expand_node(nodes[int(match[1])]), text)


def _find_java() -> str:
    java = find_java_executable()
    if not java:
        raise ReasonerError(
            "The reasoner needs Java, and none was found. "
            "Install Java and put it on PATH or in JAVA_HOME."
        )
    return java
