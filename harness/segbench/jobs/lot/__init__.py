"""A batch of units: qualify the design, screen each unit, keep the records and report on them."""
