"""The benchmark data's manifest, verification, download and conversion."""

import functools
import hashlib
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from benchmarks.data.__main__ import prepare_datasets
from benchmarks.data.converters import CONVERTERS
from benchmarks.data.download import download_dataset
from benchmarks.data.loaders import read_ontology
from benchmarks.data.store import DataStore, read_manifest
from benchmarks.quality.domains import DOMAIN_BUILDS
from benchmarks.quality.wordnet_roots import read_wordnet_roots
from ontobuild import InputError
from ontobuild.interchange.ontology_reader import Ontology
from training.builds import read_builds

OBO = """format-version: 1.4

[Term]
id: Z:1
name: bird

[Term]
id: Z:2
name: barn  owl
synonym: "screech owl" EXACT []
synonym: "owl" BROAD []
is_a: Z:1 ! bird

[Term]
id: Z:3
name: roc
is_a: Z:1
is_obsolete: true
"""
EDGES = "child_id\tparent_id\nZ:2\tZ:1\n"
LABELS = (
    "id\tlabel\tkind\nZ:1\tbird\tpreferred\n"
    "Z:2\tbarn owl\tpreferred\nZ:2\tscreech owl\texact synonym\n"
)


def hash_text(text):
    return hashlib.sha256(text.encode()).hexdigest()


@pytest.fixture
def store(tmp_path, save):
    """An empty store whose manifest points at a local HTTP server."""
    save("site/zoo.obo", OBO)
    save("site/terms.txt", "owl\n")
    handler = functools.partial(SimpleHTTPRequestHandler, directory=tmp_path / "site")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        url = f"http://127.0.0.1:{server.server_port}"
        checksum = hash_text("owl\n")
        manifest = f"""
            [terms]
            credit = "Test"
            source = "The term site."
            files = [{{path = "terms.txt", sha256 = "{checksum}", url = "{url}/terms.txt"}}]
            ["gold/ontologies/zoo"]
            credit = "Test"
            source = "The zoo site."
            converter = "obo"
            input_url = "{url}/zoo.obo"
            files = [
                {{path = "zoo.edges.tsv.zst", sha256 = "{hash_text(EDGES)}"}},
                {{path = "zoo.labels.tsv.zst", sha256 = "{hash_text(LABELS)}"}},
            ]
        """
        yield DataStore(tmp_path / "data", manifest_path=save("manifest.toml", manifest))
        server.shutdown()


def test_missing_data_sets_are_downloaded_and_converted(store):
    with pytest.raises(InputError, match=r"is missing\. Source: The term site"):
        store.get_files("terms")
    assert prepare_datasets(store, list(store.datasets))
    assert store.get_files("terms")[0].read_text() == "owl\n"
    assert read_ontology(store, "zoo") == Ontology(
        {"Z:1": "bird", "Z:2": "barn owl"}, (("Z:2", "Z:1"),), (("Z:2", "screech owl"),)
    )


def test_an_altered_file_is_reported_and_not_replaced(store, save, capsys):
    path = save("data/terms.txt", "heron\n")
    assert not prepare_datasets(store, ["terms"])
    assert "Source: The term site" in capsys.readouterr().out
    assert path.read_text() == "heron\n"
    assert DataStore(store.directory, False, store.manifest_path).get_files("terms") == [path]


def test_a_download_with_the_wrong_checksum_is_discarded(store, save):
    save("site/terms.txt", "heron\n")
    with pytest.raises(InputError, match="SHA-256"):
        download_dataset(store, "terms")
    assert not list(store.directory.iterdir())


def test_the_manifest_covers_every_benchmark_and_training_input():
    manifest = read_manifest()
    builds = (*DOMAIN_BUILDS, *read_wordnet_roots(), *read_builds())
    assert {f"corpus/{build.corpus}" for build in builds} <= manifest.keys()
    assert {f"gold/ontologies/{build.ontology}" for build in DOMAIN_BUILDS} <= manifest.keys()
    assert {dataset.converter for dataset in manifest.values()} - {""} == CONVERTERS.keys()


def test_only_in_sample_roots_are_training_roots():
    trained = {root.root for root in read_builds()}
    for root in read_wordnet_roots():
        assert (root.root in trained) == (root.split == "in-sample"), root
