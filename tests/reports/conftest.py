import shutil

import pytest

from tests.outside import ROOT


@pytest.fixture
def samples(tmp_path, monkeypatch):
    """Works in a copy of the formats' samples, whose device `tally` takes next to no time to judge."""
    monkeypatch.chdir(shutil.copytree(ROOT / "tests" / "formats" / "v1", tmp_path / "samples"))
    # The plots are most of a report's cost, and are tested elsewhere.
    for plot in (
        "validation.report.page.window_png",
        "validation.report.page.plot_png",
        "lot.report._histogram",
    ):
        monkeypatch.setattr(f"segbench.{plot}", lambda _: b"")
    monkeypatch.setattr("segbench.validation.report.timeline.Timeline.overview_png", lambda _: b"")
