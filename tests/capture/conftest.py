import pytest

from training.human.choreography import dance
from vidanimator.model.human.body import load_human


@pytest.fixture(scope="session")
def truth():
    """The motion that the sample video shows."""
    return dance(load_human().joints, 30.0)
