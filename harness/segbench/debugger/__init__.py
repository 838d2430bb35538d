"""The firmware debugger, which works on the emulator only."""
