"""`learn --bench`: plays a unit, and asks the operator only what the pins cannot tell.

`job.py` starts a run and saves what it found. The device's `Learner` decides what to press and ask, through
an `Interview` for the glass and a `SoundRecorder` for the sounds.
"""
