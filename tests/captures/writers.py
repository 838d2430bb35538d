"""Writes a table of samples, a column a channel, in each format that an instrument would."""

import struct
import zipfile

import numpy as np


def is_analog(table):
    return table.dtype.kind == "f"


def changed_rows(table):
    return np.flatnonzero(np.append(True, (table[1:] != table[:-1]).any(axis=1)))


def sr_metadata(names, rate, analog=False):
    lines = ["[global]", "sigrok version=0.5.2", "", "[device 1]", *[f"samplerate={rate} Hz"] * bool(rate)]
    if analog:
        lines += [f"total analog={len(names)}", *(f"analog{n}={name}" for n, name in enumerate(names, 1))]
    else:
        lines += ["capturefile=logic-1", f"total probes={len(names)}", "total analog=0"]
        lines += [f"probe{n}={name}" for n, name in enumerate(names, 1)]
        lines += [f"unitsize={(len(names) + 7) // 8}"]
    return "\n".join(lines) + "\n"


def write_zip(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


def write_sr(path, names, table, rate, version=2, chunk=3001):
    members = {"version": str(version), "metadata": sr_metadata(names, rate, is_analog(table))}
    for number, first in enumerate(range(0, len(table), chunk if version == 2 else len(table)), 1):
        part = table[first : first + chunk] if version == 2 else table
        if is_analog(table):
            members |= {f"analog-1-{n}-{number}": x.astype("<f4").tobytes() for n, x in enumerate(part.T, 1)}
        else:
            name = f"logic-1-{number}" if version == 2 else "logic-1"
            members[name] = np.packbits(part, axis=1, bitorder="little").tobytes()
    return write_zip(path, dict(sorted(members.items())))


def write_vcd(path, names, table, rate):
    kind = "real 64" if is_analog(table) else "wire 1"
    codes = [chr(33 + n) for n in range(len(names))]
    lines = ["$timescale 1 ns $end", "$scope module top $end"]
    lines += [f"$var {kind} {code} {name} $end" for code, name in zip(codes, names, strict=True)]
    lines += ["$upscope $end", "$enddefinitions $end"]
    before = [None] * len(names)
    for row in changed_rows(table).tolist():
        lines.append(f"#{round(row * 1e9 / rate)}")
        values = table[row].tolist()
        for code, value, old in zip(codes, values, before, strict=True):
            if value != old:
                lines.append(f"r{value:.4f} {code}" if is_analog(table) else f"{value}{code}")
        before = values
    path.write_text("\n".join([*lines, f"#{round(len(table) * 1e9 / rate)}"]) + "\n", encoding="utf-8")
    return path


def csv_rows(table, times, every_sample=False):
    rows = range(len(table)) if every_sample else sorted({*changed_rows(table).tolist(), len(table) - 1})
    cells = ",%.4f" if is_analog(table) else ",%d"
    return [times(row) + cells * table.shape[1] % tuple(table[row].tolist()) for row in rows]


def write_csv(path, names, table, rate, start=0.0):
    rows = csv_rows(table, lambda row: f"{start + row / rate:.9f}")
    path.write_text("\n".join([",".join(["Time [s]", *names]), *rows]) + "\n", encoding="utf-8")
    return path


def saleae_bytes(values, rate, version=0, start=0.0):
    head = struct.pack("<8sii", b"<SALEAE>", version, is_analog(values)) + struct.pack("<Q", 1) * version
    if is_analog(values):
        if version:
            head += struct.pack("<dddqQ", start, start, rate * 4, 4, len(values))
        else:
            head += struct.pack("<dQQQ", start, rate * 4, 4, len(values))
        return head + values.astype("<f4").tobytes()
    times = start + (np.flatnonzero(values[1:] != values[:-1]) + 1) / rate
    head += struct.pack("<I", values[0]) + struct.pack("<d", rate) * version
    return head + struct.pack("<ddQ", start, start + len(values) / rate, len(times)) + times.tobytes()


def write_saleae(folder, names, table, rate, version=0):
    folder.mkdir()
    for name, values in zip(names, table.T, strict=True):
        (folder / f"{name}.bin").write_bytes(saleae_bytes(values, rate, version))
    return folder


WRITERS = {"sr": write_sr, "vcd": write_vcd, "csv": write_csv, "saleae": write_saleae}


def dsl_members(names, table, rate, inputs=None, chunk=16):
    inputs = inputs or range(len(names))
    lines = ["[version]", "version = 3", "[header]", "device mode = 0", f"total samples = {len(table)}"]
    lines += [f"samplerate = {rate} Hz", *(f"probe{n} = {x}" for n, x in zip(inputs, names, strict=True))]
    members = {"header": "\n".join(lines) + "\n"}
    for number, column in zip(inputs, table.T, strict=False):
        data = np.packbits(column, bitorder="little").tobytes()
        members |= {f"L-{number}/{at // chunk}": data[at : at + chunk] for at in range(0, len(data), chunk)}
    return members
