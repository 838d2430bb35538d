"""The built-in devices, a folder each."""
