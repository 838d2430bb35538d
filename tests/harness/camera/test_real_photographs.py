"""Real photographs that are easy to misread. `python -m tests.campaigns.pump_photos` reads them all."""

import pytest

from tests.campaigns.pump_photos import learn, read
from tests.outside import NO_PHOTOS, PHOTOS

_LITRES = {
    "0fa5c05eae31f738f18880d00c3a20bc076cb495.jpg": "31",  # cut off, so that the row fits one place along
    "17f734894d183af2a3326a334feb4f706b0f5c21.jpg": "63",  # so faint that it could pass for blank
}


@pytest.mark.skipif(PHOTOS is None, reason=NO_PHOTOS)
def test_a_poor_photograph_is_read_rightly_or_not_at_all(tmp_path):
    learn(tmp_path)
    texts = read([PHOTOS / "Datasets" / "LQ_digital" / name for name in _LITRES], tmp_path)
    assert all(texts[name]["litres"] in (litres, None) for name, litres in _LITRES.items())
