"""What the emulator needs to stand in for a device."""

from dataclasses import dataclass
from pathlib import Path

import ht1130
from ht1130.board.config import BoardConfig
from ht1130.models import MODELS, Model
from ht1130.sound import SoundOptions
from segbench.emulation.stacking import StackingSettings
from segbench.support import formats
from segbench.support.settings import SettingsFile
from segbench.trace.picture import Panel

BUILT_IN_BOARDS = Path(ht1130.__file__).parent / "firmware"


@dataclass(frozen=True)
class EmulatedUnit:
    board: BoardConfig
    firmware: Path
    sound: SoundOptions
    stacking: StackingSettings | None = None

    @property
    def model(self) -> Model:
        return MODELS[self.board.model]

    @property
    def panel(self) -> Panel:
        return Panel(self.model.segs, self.model.coms)


def load_board(path: Path, stacking: StackingSettings | None) -> EmulatedUnit:
    file = SettingsFile(path)
    board = file.load_toml(BoardConfig, formats.BOARD)
    if problem := board.problem():
        raise file.error(*problem)
    board = board.model_copy(update={"keys": {name.upper(): key for name, key in board.keys.items()}})
    return EmulatedUnit(board, file.beside(["firmware"], board.firmware), board.sound.options(), stacking)
