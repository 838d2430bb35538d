"""Starts a device folder: from a BrickEmuPy file, or from nothing."""
