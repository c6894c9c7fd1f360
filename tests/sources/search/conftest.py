"""Mock server servers and a fake clock."""

from types import SimpleNamespace

import pytest

from ontobuild.sources.search import client
from tests.support.searching import SERVICES, create_mock_server


@pytest.fixture(params=SERVICES)
def service(request):
    return request.param


@pytest.fixture
def server(service):
    with create_mock_server(service) as server:
        yield server


@pytest.fixture
def wiki():
    with create_mock_server("wikipedia") as server:
        yield server


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    """Record the client's sleeps in `waits`. Each read of the time advances it by `step`."""
    state = SimpleNamespace(now=0.0, step=0.0, waits=[])

    def monotonic():
        state.now += state.step
        return state.now

    def sleep(seconds):
        state.now += seconds
        state.waits += [seconds] if seconds else []

    monkeypatch.setattr(client, "time", SimpleNamespace(monotonic=monotonic, sleep=sleep))
    return state
