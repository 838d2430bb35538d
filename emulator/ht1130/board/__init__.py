"""A chip with its keys, RC oscillator, LCD and buzzer, running in seconds rather than clocks.

`board.py` is the interface, and `config.py` says what a board file may hold.
"""
