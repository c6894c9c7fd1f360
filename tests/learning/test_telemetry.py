"""Neither the encoder's runtime nor its download client sends telemetry."""

import os
import re
import subprocess
import sys

import pytest
from huggingface_hub import constants

from ontobuild.sources.embeddings import load_embedder
from tests.learning.test_build import CORPUS
from tests.support.programs import require_program
from tests.support.standin import Response, StandIn

BUILD_COMMAND = sys.executable, "-m", "ontobuild", "build", "animal", "--corpus", CORPUS


@pytest.fixture
def home(tmp_path):
    (tmp_path / "home").mkdir()
    return tmp_path / "home"


@pytest.fixture
def environment(home):
    """An empty home directory, and none of the variables that turn telemetry off, such as CI."""
    names = "PATH", "PYTHONPATH", "ONTOBUILD_CACHE", "ONTOBUILD_DATA"
    return {name: os.environ[name] for name in names if name in os.environ} | {"HOME": str(home)}


@pytest.fixture
def without_network():
    """The prefix that runs a command in an empty network namespace."""
    prefix = require_program("unshare"), "--map-root-user", "--net"
    probe = subprocess.run([*prefix, "true"], capture_output=True, text=True)
    if probe.returncode:
        stop_test = pytest.fail if os.environ.get("CI") else pytest.skip
        stop_test(f"cannot create a network namespace: {probe.stderr}")
    return prefix


def test_a_build_with_a_cached_model_writes_no_device_id_and_attempts_no_connection(
    without_network, environment, home, tmp_path
):
    load_embedder()
    trace_path = tmp_path / "trace.txt"
    strace = require_program("strace"), "--follow-forks", "--seccomp-bpf", "--output", trace_path
    subprocess.run(
        [*without_network, *strace, "--trace=%network,%file", *BUILD_COMMAND],
        env=environment | {"HF_HUB_CACHE": constants.HF_HUB_CACHE},
        cwd=tmp_path,
        check=True,
    )
    trace = trace_path.read_text(errors="replace")
    assert "onnxruntime" in trace
    assert re.findall(r"\b(?:connect|send\w+)\(.*AF_INET.*", trace) == []
    assert list(home.rglob("*")) == []


def test_the_download_requests_only_the_model_and_reports_nothing_about_the_host(
    environment, tmp_path
):
    with StandIn(lambda _: Response("", 404)) as hub:
        variables = {"HF_ENDPOINT": hub.url, "AI_AGENT": "some-editor"}
        result = subprocess.run(
            BUILD_COMMAND, env=environment | variables, cwd=tmp_path, capture_output=True
        )
    assert result.returncode == 2
    assert hub.requests
    for request in hub.requests:
        assert "/resolve/" in request.path
        user_agent = {name.lower(): value for name, value in request.headers.items()}["user-agent"]
        assert not re.search("agent/|torch/", user_agent)
