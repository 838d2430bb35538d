"""What `mutate` stands on, in a ROM with several banks and a computer opponent."""

from dataclasses import replace
from random import Random

from ht1130.models import BANK_SIZE
from segbench.device.device import load_device
from segbench.dut.session import Session
from segbench.emulation.firmware import assemble_file
from segbench.emulation.target import EmulatorOptions
from segbench.jobs.mutation.replay import RunRecorder, changes_behaviour

DEVICE = load_device("poker-3in1")


def test_a_replay_repeats_the_opponents_moves_and_coverage_follows_the_banks():
    session, random = Session.emulated(DEVICE, EmulatorOptions()), Random(0)
    recorder = RunRecorder(session, only_ready=True)
    session.target.board.chip.start_coverage()
    session.expect(screen="menu")
    session.press("START")
    for _ in range(80):
        session.expect(ready=True, within=300)
        session.press(random.choice(["BET", "BET", "DEAL", "RAISE"]))
    session.expect(ready=True, within=300)
    session.close()
    script = recorder.script()
    cards, moves = script.values
    assert len(set(moves)) > 1

    def differs(script):
        another_unit = Session.emulated(DEVICE, EmulatorOptions(seed=1))
        return changes_behaviour(another_unit, script, recorder.behaviour)

    assert not differs(script)
    assert differs(replace(script, values=[cards, []]))

    program, executed = (
        assemble_file(DEVICE.firmware_source())[0],
        session.target.board.chip.coverage().executed,
    )
    assert executed <= program.instructions.keys()
    assert len({address // BANK_SIZE for address in executed}) > 1
