"""The trace viewer, and the drawing of the glass that every page uses."""
