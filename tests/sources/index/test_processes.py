"""Indexing with worker processes, and recovery from each kind of interruption."""

import os
import resource
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import psutil
import pytest

from ontobuild.api.indexing import index_corpus
from ontobuild.model.inputs import Corpus
from ontobuild.sources.index.directory import get_index_directory
from tests.support.corpora import (
    extract_without_index,
    read_indexed_mentions,
    write_large_jsonl,
    write_text_files,
)


@pytest.fixture(scope="module")
def docs(tmp_path_factory):
    docs = write_text_files(tmp_path_factory.mktemp("docs"), 30)
    write_large_jsonl(docs / "010.jsonl", 24, sentence_count=20)
    return docs


@pytest.fixture(scope="module")
def expected(docs):
    return extract_without_index(docs)


@contextmanager
def start_index_command(docs, **options):
    command = [sys.executable, "-m", "ontobuild", "index", docs, "--jobs", "2"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, text=True, start_new_session=True, **pipes, **options) as run:
        try:
            yield run
        finally:
            with suppress(ProcessLookupError):
                os.killpg(run.pid, signal.SIGKILL)


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.002)
    return value


def list_segments():
    return {path: path.stat().st_mtime_ns for path in get_index_directory().segments.glob("[!.]*")}


def list_workers(run):
    children = psutil.Process(run.pid).children()
    return [child for child in children if "LokyProcess" in " ".join(child.cmdline())]


def has_exited(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


INTERRUPTIONS = {
    "Ctrl-C": (lambda run: os.killpg(run.pid, signal.SIGINT), 1, "Aborted!"),
    "kill -9": (lambda run: run.kill(), -9, ""),
    "a worker dies": (lambda run: list_workers(run)[0].kill(), 2, "A worker process died"),
}


@pytest.mark.parametrize("interruption", INTERRUPTIONS)
def test_interrupted_run_leaves_no_process_and_resumes(docs, expected, interruption):
    stop, status, message = INTERRUPTIONS[interruption]
    with start_index_command(docs) as run:
        wait_until(list_segments)
        children = psutil.Process(run.pid).children()
        assert len(list_workers(run)) == 2
        stop(run)
        errors = run.communicate(timeout=60)[1]
        wait_until(lambda: all(map(has_exited, children)))
    assert run.returncode == status
    assert message in errors
    assert "Traceback" not in errors
    stored_segments = list_segments()
    assert read_indexed_mentions(Corpus((str(docs),), jobs=1)) == expected
    assert stored_segments.items() < list_segments().items()
    assert sum(path.read_bytes().count(b"Day 0") > 0 for path in list_segments()) == 1
    assert not get_index_directory().corpus_locks.exists()


def test_ctrl_c_while_the_workers_start_prints_no_traceback(docs):
    with start_index_command(docs) as run:
        wait_until(lambda: len(list_workers(run)) == 2)
        time.sleep(0.1)
        os.killpg(run.pid, signal.SIGINT)
        assert run.communicate(timeout=60)[1].strip() == "Aborted!"


def test_full_disk_is_reported_and_keeps_stored_segments(docs, expected):
    index_corpus(f"{docs}/*.txt")
    stored_segments = list_segments()

    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    with start_index_command(docs, preexec_fn=limit_file_size) as run:
        errors = run.communicate(timeout=60)[1]
    assert run.returncode == 2
    assert errors.startswith("Error: Not enough disk space for the index")
    assert read_indexed_mentions(Corpus((str(docs),), jobs=1)) == expected
    assert stored_segments.items() < list_segments().items()


def test_concurrent_command_waits_for_the_lock_and_reuses_segments(docs, expected):
    with start_index_command(docs) as first:
        wait_until(lambda: any(get_index_directory().registrations.glob("[!.]*")))
        first.send_signal(signal.SIGSTOP)
        with start_index_command(docs) as second:
            assert "Waiting for another ontobuild command" in second.stderr.readline()
            first.send_signal(signal.SIGCONT)
            assert "31 read now" in first.communicate(timeout=60)[0]
            assert "(0 read now" in second.communicate(timeout=60)[0]
    assert read_indexed_mentions(docs) == expected


def test_a_script_needs_no_main_guard(docs, expected, tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "from ontobuild.api.indexing import index_corpus\n"
        "from ontobuild.model.inputs import Corpus\n"
        "print('once')\n"
        f"index_corpus(Corpus(({str(docs)!r},), jobs=3))\n"
    )
    result = subprocess.run([sys.executable, script], capture_output=True, text=True, check=True)
    assert (result.stdout, result.stderr) == ("once\n", "")
    assert read_indexed_mentions(docs) == expected


def test_a_few_small_files_are_separate_tasks(tmp_path):
    (docs := tmp_path / "docs").mkdir()
    for name in ("a.txt", "b.txt"):
        (docs / name).write_text("Owls eat rodents such as mice.\n\n" * 9000)
    index_corpus(Corpus([docs], jobs=2))
    assert len(list(get_index_directory().segments.iterdir())) == 2
