"""The built-in devices. Each is a folder of files, as a user's device is.

Nothing imports them: `device/` loads what each device.toml names.
"""
