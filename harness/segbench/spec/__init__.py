"""The engine that holds a unit to its manual. It knows the rules of no game.

The `EventAssembler` turns events into facts. A device's `Monitor` judges them and marks the `Scoreboard`,
while its `Driver` presses keys. The outcome is a `Record`, from which every report is made.
"""
