"""`segbench aim`: the page that shows how a camera sees the glass, and fits the device's face to it."""
