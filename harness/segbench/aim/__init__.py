"""`segbench aim`: the page that shows how a camera sees the glass, and fits the device's face to it."""

import segbench.camera  # noqa: F401 (it says what to install, before any module here needs it)
