"""Indexing on a real Dask scheduler, with worker processes on loopback."""

import json
import socket
import subprocess
import sys
from contextlib import ExitStack, contextmanager

import fsspec
import pytest
from distributed import Client

from ontobuild.api.indexing import index_corpus
from ontobuild.ingest.discovery import discover_files
from ontobuild.model.errors import ServiceError
from ontobuild.model.inputs import Corpus
from ontobuild.sources.index import cluster, segment_builder, tasks, text_budget
from tests.support.corpora import (
    extract_without_index,
    generate_text,
    read_indexed_mentions,
    read_terminology,
    write_large_jsonl,
    write_text_files,
)


@contextmanager
def run_dask_program(program, *arguments):
    command = [sys.executable, "-m", f"distributed.cli.dask_{program}", *arguments]
    options = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    with subprocess.Popen([*command, *options], stderr=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.fixture(scope="module")
def dask_cluster(tmp_path_factory):
    directory = tmp_path_factory.mktemp("dask")
    scheduler_options = ["--scheduler-file", directory / "scheduler.json"]
    worker_options = ["--no-nanny", "--nthreads", "1", "--local-directory", directory]
    with ExitStack() as stack:
        scheduler = stack.enter_context(
            run_dask_program("scheduler", "--port", "0", *scheduler_options)
        )
        workers = [
            stack.enter_context(run_dask_program("worker", *scheduler_options, *worker_options))
            for _ in range(2)
        ]
        with Client(
            scheduler_file=scheduler_options[1], timeout=60, set_as_default=False
        ) as client:
            client.wait_for_workers(2, timeout=60)
        yield json.loads(scheduler_options[1].read_text())["address"], scheduler, workers


def test_workers_read_their_own_files(dask_cluster, tmp_path, monkeypatch):
    for number in range(5):
        write_large_jsonl(tmp_path / f"{number}.jsonl", 1)
    monkeypatch.setattr(segment_builder, "enumerate_chunks", None)
    assert read_indexed_mentions(
        Corpus((f"file://{tmp_path}",), scheduler=dask_cluster[0])
    ) == extract_without_index(tmp_path)


def test_terminology_equals_that_of_a_local_run(dask_cluster, tmp_path, monkeypatch):
    corpus = write_text_files(tmp_path / "docs", 5)
    write_large_jsonl(corpus / "large.jsonl", 3)
    monkeypatch.setattr(text_budget, "_MAX_BUDGET", 0)
    monkeypatch.setattr(text_budget, "_MIN_BUDGET", 200_000)
    distributed = read_terminology(Corpus((str(corpus),), scheduler=dask_cluster[0]))
    monkeypatch.setenv("ONTOBUILD_CACHE", str(tmp_path / "local"))
    assert read_terminology(Corpus((str(corpus),), jobs=1)) == distributed
    assert distributed[0]


def test_files_that_workers_cannot_see_are_sent_to_them(dask_cluster):
    fsspec.filesystem("memory").pipe("/only-here/a.txt", generate_text(0).encode())
    corpus = Corpus(("memory://only-here",), scheduler=dask_cluster[0])
    assert read_indexed_mentions(corpus) == extract_without_index(corpus) != []


def test_remote_worker_skips_a_different_file_at_the_same_path(tmp_path):
    [file] = discover_files([str(write_text_files(tmp_path, 1))])
    task = tasks.Task([tasks.FileJob("key", file, is_remote=True)], None, 1, tasks.VERSION)
    assert tasks.run_task(task).input_size == file.size
    (tmp_path / file.name).write_text("Something else.")
    assert tasks.run_task(task).input_size == 0


def test_workers_of_another_release_are_refused(dask_cluster, tmp_path, monkeypatch):
    monkeypatch.setattr(tasks, "VERSION", "another")
    with pytest.raises(ServiceError, match="another release"):
        index_corpus(Corpus((str(write_text_files(tmp_path, 1)),), scheduler=dask_cluster[0]))


def test_connection_error_names_the_address(tmp_path, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_TIMEOUT_SECONDS", 0.2)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unused.getsockname()[1]}"
        with pytest.raises(ServiceError, match=f"Cannot connect to a Dask scheduler at {address}"):
            index_corpus(Corpus((str(write_text_files(tmp_path, 1)),), scheduler=address))


def test_a_malformed_address_is_one_message(tmp_path):
    command = ["index", write_text_files(tmp_path, 1), "--scheduler", "tcp://127.0.0.1:port"]
    result = subprocess.run([sys.executable, "-m", "ontobuild", *command], capture_output=True)
    assert (result.returncode, len(result.stderr.splitlines())) == (2, 1)


def kill_on_progress(process):
    """Return a `Progress` that kills `process` when indexing is partly complete."""

    def progress(task, done, total):
        if 0 < done < total:
            process.kill()

    return progress


def test_the_result_is_the_same_when_a_worker_is_killed_midway(dask_cluster, tmp_path):
    address, _, workers = dask_cluster
    write_large_jsonl(write_text_files(tmp_path, 20) / "large.jsonl", 24)
    index_corpus(Corpus((str(tmp_path),), scheduler=address), kill_on_progress(workers[0]))
    assert workers[0].poll() == -9
    assert read_indexed_mentions(tmp_path) == extract_without_index(tmp_path)


def test_scheduler_failure_raises_and_keeps_completed_segments(dask_cluster, tmp_path, monkeypatch):
    address, scheduler, _ = dask_cluster
    monkeypatch.setattr(cluster, "CONNECT_TIMEOUT_SECONDS", 1)
    write_large_jsonl(tmp_path / "large.jsonl", 24)
    with pytest.raises(ServiceError, match="The Dask cluster failed"):
        index_corpus(Corpus((str(tmp_path),), scheduler=address), kill_on_progress(scheduler))
    assert read_indexed_mentions(Corpus((str(tmp_path),), jobs=1)) == extract_without_index(
        tmp_path
    )
