"""A unit wired to a fixture and instruments, as a target."""
