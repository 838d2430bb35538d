import shutil

import pytest

from tests.outside import ROOT


@pytest.fixture
def samples(tmp_path, monkeypatch):
    """Works in a copy of the formats' samples, whose device `tally` takes next to no time to judge."""
    monkeypatch.chdir(shutil.copytree(ROOT / "tests" / "formats" / "v1", tmp_path / "samples"))
    # The plots are most of a report's cost, and are tested elsewhere.
    for plot in (
        "report.page.window_png",
        "report.page.plot_png",
        "jobs.lot.report._histogram",
    ):
        monkeypatch.setattr(f"segbench.{plot}", lambda _: b"")
    monkeypatch.setattr("segbench.report.run_plots.RunPlots.overview_png", lambda _: b"")
