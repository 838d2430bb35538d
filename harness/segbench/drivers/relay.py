"""Keys and power through a USB serial relay board."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from pydantic import Field

from segbench.drivers.driver import NOT_WIRED, BadSetting, Context, Driver
from segbench.drivers.parts import KeysDriver, PowerDriver
from segbench.support.errors import InputError
from segbench.support.names import known_name
from segbench_fixtures.relays.board import Board, BoardSetup
from segbench_fixtures.relays.modbus import ModbusRtu
from segbench_fixtures.relays.models import MODELS, Icse
from segbench_fixtures.serial_port import Port, find_usb_port

_EQUIPMENT = "relay board"


class RelayBoard(KeysDriver, PowerDriver):
    """Keys and power through a USB serial relay board."""

    class Settings(Driver.Settings):
        model: str
        port: str | None = Field(None, min_length=1)
        usb_serial: str | None = None
        usb_location: str | None = None
        keys: list[str] = []
        all_keys: bool = False
        power: int | None = Field(None, ge=1, strict=True)
        relays: int | None = Field(None, ge=1, strict=True)
        timing_s: float = Field(0.03, ge=0, le=2)
        gap_s: float | None = Field(None, ge=0, le=0.2)
        baud: int | None = Field(None, ge=300, le=1_000_000)
        read_back: bool | None = None
        address: int | None = Field(None, ge=1, le=255, strict=True)
        active_low: bool | None = None

    ADDRESS = "port"
    settings: Settings
    _board: Board

    def __init__(self, settings: Settings, bench: Context) -> None:
        super().__init__(settings, bench)
        try:
            self.model = known_name("model", settings.model, MODELS)
        except InputError as error:
            raise BadSetting("model", error.cause) from None
        self._kind = MODELS[self.model]
        if settings.all_keys and settings.keys:
            raise BadSetting("all_keys", "give either this or keys")
        self.keys = bench.own_keys("keys", bench.keys if settings.all_keys else settings.keys)  # from relay 1
        self.relays = self._relay_count()
        self.timing_s = settings.timing_s
        self._check_options()

    def parts(self) -> Sequence[str]:
        return ["keys"] * bool(self.wired_keys()) + ["power"] * bool(self.settings.power)

    def wired_keys(self) -> Sequence[str]:
        return [key for key in self.keys if key != NOT_WIRED]

    def open(self) -> None:
        settings, kind, clock = self.settings, self._kind, self.bench.clock
        port = Port(self._port_name(), settings.baud or kind.BAUD, _EQUIPMENT)
        self._resources.callback(port.close)
        setup = BoardSetup(
            relays=self.relays,
            read_back=bool(kind.ANSWERS) if settings.read_back is None else settings.read_back,
            gap_s=kind.GAP_S if settings.gap_s is None else settings.gap_s,
            timeout_s=settings.timeout_s,
            address=settings.address or 1,
            active_low=settings.active_low is not False,
        )
        self._board = kind(port, setup, clock.now, clock.sleep)
        self.identity = f"{kind.TITLE} relay board"
        with self._opening_all_on_error():
            self._board.start()

    def set_key(self, key: str, down: bool) -> None:
        with self._opening_all_on_error():
            self._board.switch(self.keys.index(key) + 1, down)

    def set_power(self, on: bool) -> None:
        assert self.settings.power
        with self._opening_all_on_error():
            self._board.switch(self.settings.power, on)

    def close(self) -> None:
        with self._opening_all_on_error():
            self._board.open_all()
        self._board.finish()

    @contextmanager
    def _opening_all_on_error(self) -> Iterator[None]:
        try:
            yield
        except BaseException:
            self._board.open_all_blindly()
            self._board.finish()
            raise

    def _port_name(self) -> str:
        settings = self.settings
        if settings.port:
            return settings.port
        if settings.usb_serial is None and settings.usb_location is None:
            raise BadSetting("port", "give the board's port, usb_serial or usb_location")
        return find_usb_port(settings.usb_serial, settings.usb_location, _EQUIPMENT)

    def _relay_count(self) -> int:
        """By default, that of the smallest board that has all the relays that are wired."""
        given, power, sizes = self.settings.relays, self.settings.power or 0, self._kind.SIZES
        if not self.parts():
            raise BadSetting("keys", "list the key on each relay, or give the number of the relay for power")
        if given and given not in sizes:
            raise BadSetting("relays", f"must be {' or '.join(map(str, sizes))} for this model, not {given}")
        for setting, highest in (("keys", len(self.keys)), ("power", power)):
            if highest > (most := given or sizes[-1]):
                raise BadSetting(setting, f"there is no relay {highest} on a board of {most}")
        if 0 < power <= len(self.keys) and (key := self.keys[power - 1]) != NOT_WIRED:
            raise BadSetting("power", f'relay {power} already has the key {key}; put "-" there in keys')
        return given or next(size for size in sizes if size >= max(len(self.keys), power))

    def _check_options(self) -> None:
        settings = self.settings
        if settings.port and (settings.usb_serial is not None or settings.usb_location is not None):
            raise BadSetting("port", "give either the port or its USB serial number and location")
        if settings.read_back and self._kind.ANSWERS is False:
            raise BadSetting("read_back", f"the {self._kind.TITLE} cannot answer")
        if settings.address is not None and self._kind is not ModbusRtu:
            raise BadSetting("address", "only the model modbus has an address")
        if settings.active_low is not None and not issubclass(self._kind, Icse):
            raise BadSetting("active_low", "only the ICSE models have this setting")
