"""The listing: each line of source beside its addresses and bytes."""

from collections import defaultdict

from ht1130.assembler.errors import Location
from ht1130.assembler.items import Item


def _rows_of(addresses: list[int]) -> list[list[int]]:
    """Runs of up to eight neighbours; a line's copies and stubs lie elsewhere."""
    rows: list[list[int]] = [[]]
    for address in addresses:
        if rows[-1] and (len(rows[-1]) == 8 or address != rows[-1][-1] + 1):
            rows.append([])
        rows[-1].append(address)
    return rows


def listing_of(lines: list[Location], rom: bytes, owners: dict[int, Item]) -> str:
    addresses: dict[Location, list[int]] = defaultdict(list)
    for address, item in owners.items():
        addresses[item.line].append(address)
    rows, path = [], None
    for line in lines:
        if line.origin.path != path:
            path = line.origin.path
            rows.append(f"{'':31}==== {path.name}")
        text = f"{'+' if line.expanded_at else line.number:>5}  {line.text}"
        for chunk in _rows_of(addresses[line]):
            where = f"{chunk[0]:04X}" if chunk else ""
            rows.append(f"{where:6}{bytes(rom[at] for at in chunk).hex(' ').upper():25}{text}".rstrip())
            text = ""
    return "\n".join(rows) + "\n"
