"""A chip with its keys, RC oscillator, LCD and buzzer, running in seconds rather than clocks."""
