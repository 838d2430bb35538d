"""Everything in the harness that knows of the emulator."""
