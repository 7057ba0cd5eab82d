import numpy as np
import pytest
from samples import QUICK, blobs

import evenly


@pytest.fixture(scope="session")
def rows():
    values = blobs(2000)[0]
    values.flags.writeable = False
    return values


@pytest.fixture(scope="session")
def labels():
    return np.array(["common", "rare"])[blobs(2000)[1]]


@pytest.fixture(scope="session")
def model(rows):
    return evenly.fit(rows, **QUICK)


@pytest.fixture(scope="session")
def labelled_model(rows, labels):
    return evenly.fit(rows, labels, **QUICK)
