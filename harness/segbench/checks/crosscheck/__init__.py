"""Plays the emulator in step with a unit, and finds where they part."""
