"""Fixtures that every test may use."""

import signal

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from ontobuild.cli.main import cli

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=50,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")

# A shell starts background jobs with Ctrl-C ignored, which the commands under test would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def isolate_user_directories(tmp_path_factory, monkeypatch):
    """Isolate each test from the user's cache, data and servers."""
    monkeypatch.setenv("ONTOBUILD_CACHE", str(tmp_path_factory.mktemp("cache")))
    monkeypatch.setenv("ONTOBUILD_DATA", str(tmp_path_factory.mktemp("data")))
    for name in ("URI", "USERNAME", "PASSWORD", "DATABASE"):
        monkeypatch.delenv(f"NEO4J_{name}", raising=False)
    monkeypatch.delenv("ONTOBUILD_CONTACT", raising=False)


@pytest.fixture
def run():
    """Run a command line in this process, check its exit status and return click's result."""

    def invoke(*arguments, status=0):
        result = CliRunner().invoke(cli, [str(part) for part in arguments], catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return invoke


@pytest.fixture
def save(tmp_path):
    """Write text or bytes under a name in the test's directory, and return the path."""

    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write
