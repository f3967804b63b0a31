import pytest

from training.human.choreography import dance
from vidanimator.body.human import load_human
from vidanimator.reporting import Reporter


class Listener(Reporter):
    def __init__(self):
        self.warnings = []

    def warn(self, message):
        self.warnings.append(message)


@pytest.fixture
def listener():
    return Listener()


@pytest.fixture(scope="session")
def truth():
    """The motion that the sample video shows."""
    return dance(load_human().joints, 30.0)
