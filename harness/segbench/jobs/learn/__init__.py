"""`segbench learn`: works out a glass map from pictures, and statements of what they showed.

`annotations.py` reads the statements, `solver.py` rules out wirings, and `job.py` writes the device folder.
`guided/` gets the statements by playing a unit on a bench, with the help of the device's own `Learner`
(`learner.py`). docs/reference/learn.md is the manual.
"""
