"""A device as its folder describes it: device.toml, and the scenarios that are written for it.

This is the only code that loads a device's Reader and spec. The built-in devices are in `devices/`.
"""
