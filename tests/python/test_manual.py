import runpy
from pathlib import Path

import pytest


@pytest.mark.filterwarnings("ignore::evenly.DataWarning")
def test_the_manuals_samples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    results = runpy.run_path(str(Path(__file__).with_name("manual.py")))
    assert results["weights"].shape == (2000,)
    assert (tmp_path / "flow.evenly").exists()
