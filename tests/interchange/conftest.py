import pytest

from ontobuild.storage.project.persistence import save
from tests.support.zoo import make_zoo


@pytest.fixture
def project(tmp_path):
    path = tmp_path / "zoo.db"
    save(make_zoo(), path)
    return path
