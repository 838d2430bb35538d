"""Play that is generated from a spec's situations, sweeps and searches.

Any unit gets what teaches most in a set time (`by_value.py`). An emulated one then gets all of it, and a
search, on copies of itself (`deep.py`).
"""
