"""A run's coverage and profile, as files and as text. `emulation/usage.py` measures them."""
