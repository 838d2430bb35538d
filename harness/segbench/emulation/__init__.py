"""The emulator as a target, and all else in the harness that knows of the chip: firmware and its symbols,
BrickEmuPy's files, faulty ROMs, and units that differ as real ones do.
"""
