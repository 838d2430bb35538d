"""What the emulator needs to stand in for a device."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import ht1130
from ht1130.board.config import BoardConfig
from ht1130.models import MODELS, Model
from ht1130.sound import SoundOptions
from segbench.cards.stacking import Decision
from segbench.support import formats
from segbench.support.errors import InputError
from segbench.support.files import read_bytes
from segbench.support.names import known_name
from segbench.support.settings import SettingsFile
from segbench.trace.picture import Panel
from segbench.variables import Variable

BUILT_IN_BOARDS = Path(ht1130.__file__).parent / "firmware"


@dataclass(frozen=True)
class EmulatedUnit:
    """A device's board, its firmware, and the places in that firmware which a test may reach into."""

    board: BoardConfig
    firmware: Path
    sound: SoundOptions
    variables: Mapping[str, Variable] = field(default_factory=dict)
    decisions: Sequence[Decision] = ()

    def variable(self, name: str) -> Variable:
        if name == "move" and self.decisions:
            return self.decisions[0]
        if name in ("card", "bank") and name not in self.variables:
            raise InputError(f"the {name} cannot be stacked: the device file has no [stacking]")
        return self.variables[known_name("variable", str(name), self.variables)]

    @property
    def model(self) -> Model:
        return MODELS[self.board.model]

    @property
    def panel(self) -> Panel:
        return Panel(self.model.segs, self.model.coms)


def load_board(path: Path) -> EmulatedUnit:
    file = SettingsFile(path)
    board = file.load_toml(BoardConfig, formats.BOARD)
    if problem := board.problem():
        raise file.error(*problem)
    board = board.model_copy(update={"keys": {name.upper(): key for name, key in board.keys.items()}})
    return EmulatedUnit(board, file.beside(["firmware"], board.firmware), _sound_of(file, board))


def _sound_of(file: SettingsFile, board: BoardConfig) -> SoundOptions:
    if board.sound.rom is None:
        return board.sound.options()
    rom = read_bytes(file.beside(["sound", "rom"], board.sound.rom))
    try:
        return board.sound.options(rom)
    except ValueError as error:
        raise file.error(["sound", "rom"], str(error)) from None
