import pytest

from segbench import open_dut
from segbench.device.device import load_device

ENDINGS = {
    "ht113ra": lambda fields: fields["bank"] == 2715,
    "poker-3in1": lambda fields: fields["bank"] == 600,
    "las-vegas": lambda fields: fields["p2_wallet"] > 0,
    "three-card-poker": lambda fields: fields["bank"] == 2154,
}


@pytest.mark.parametrize("device", ENDINGS)
@pytest.mark.parametrize("clock_error", [-20, 0, 20])
def test_the_tour_passes_at_any_clock_from_any_ram(device, clock_error):
    with open_dut(device, clock_error=clock_error, seed=clock_error, strict=True, random_ram=True) as dut:
        dut.play(load_device(device).tour)
        assert ENDINGS[device](dut.fields)
