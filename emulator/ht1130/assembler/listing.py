"""The listing: each line of source beside its addresses, its bytes and its instructions' cycles."""

from collections import defaultdict
from collections.abc import Mapping

from ht1130.assembler.errors import Location
from ht1130.assembler.items import Item

_BYTES_A_ROW, _INSTRUCTIONS_A_ROW = 8, 4


def _rows_of(addresses: list[int], cycles: Mapping[int, int]) -> list[list[int]]:
    """Runs of neighbours; a line's copies and stubs lie elsewhere."""
    rows: list[list[int]] = [[]]
    for address in addresses:
        row = rows[-1]
        has_its_instructions = address in cycles and len(cycles.keys() & row) == _INSTRUCTIONS_A_ROW
        if row and (len(row) == _BYTES_A_ROW or has_its_instructions or address != row[-1] + 1):
            rows.append([])
        rows[-1].append(address)
    return rows


def listing_of(lines: list[Location], rom: bytes, owners: dict[int, Item], cycles: Mapping[int, int]) -> str:
    """`cycles` is by the address of each instruction."""
    addresses: dict[Location, list[int]] = defaultdict(list)
    for address, item in owners.items():
        addresses[item.line].append(address)
    rows, path = [], None
    for line in lines:
        if line.origin.path != path:
            path = line.origin.path
            rows.append(f"{'':38}==== {path.name}")
        text = f"{'+' if line.expanded_at else line.number:>5}  {line.text}"
        for chunk in _rows_of(addresses[line], cycles):
            where = f"{chunk[0]:04X}" if chunk else ""
            data = bytes(rom[at] for at in chunk).hex(" ").upper()
            times = "+".join(str(cycles[at]) for at in chunk if at in cycles)
            rows.append(f"{where:6}{data:25}{times:7}{text}".rstrip())
            text = ""
    return "\n".join(rows) + "\n"
