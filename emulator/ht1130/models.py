"""What differs between the members of the family."""

from dataclasses import dataclass

BANK_SIZE = 0x1000
INPUT_PORTS = ("PM", "PS", "PP")
OUTPUT_PORTS = ("PA", "PB", "PC")
_TIMER_DIVIDERS = frozenset(1 << power for power in range(14) if power != 6)


@dataclass(frozen=True)
class Model:
    """One member of the family: the sizes of its memories and its glass."""

    name: str
    rom_banks: int
    work_ram_end: int
    display_start: int
    coms: int
    inputs: tuple[str, ...]
    outputs: tuple[str, ...]
    # For each digit of a picture, from SEG0, the display address that holds it.
    pin_order: tuple[int, ...]

    @property
    def rom_size(self) -> int:
        return self.rom_banks * BANK_SIZE

    @property
    def banked(self) -> bool:
        return self.rom_banks > 1

    @property
    def segs(self) -> int:
        return len(self.pin_order) * 4 // self.coms

    def check_timer_divider(self, divider: int) -> None:
        """Against the mask options that MAME lists. Those of the htg12n0 are not known."""
        if not self.banked and divider not in _TIMER_DIVIDERS:
            raise ValueError(
                f"no {self.name} is known to have a timer_divider of {divider}; "
                "choose a power of two up to 8192, other than 64"
            )

    def check_rom(self, rom: bytes) -> None:
        if len(rom) != self.rom_size:
            raise ValueError(f"the ROM is {len(rom):,} bytes, but an {self.name} takes {self.rom_size:,}")


_HT1190_PINS = tuple(0xFE - 2 * seg + half for seg in range(40) for half in (0, 1))

MODELS = {
    model.name: model
    for model in (
        Model("ht1130", 1, 0x80, 0xE0, 4, INPUT_PORTS, ("PA",), tuple(range(0xE0, 0x100))),
        Model("ht1190", 1, 0xA0, 0xB0, 8, INPUT_PORTS, ("PA",), _HT1190_PINS),
        Model("htg12n0", 4, 0x80, 0x80, 8, ("PM", "PS"), OUTPUT_PORTS, tuple(range(0x80, 0x100))),
    )
}


def model_named(name: str) -> Model:
    try:
        return MODELS[name.lower()]
    except KeyError:
        raise ValueError(f"unknown model {name!r}; the models are {', '.join(MODELS)}") from None
