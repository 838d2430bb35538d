"""The device under test: a device joined to a target.

`Dut` is what users' tests drive: `ObservedUnit` is its part that sees, and `JudgedUnit` gives its verdicts.
`Session` adds the handles that segbench's own jobs need.
`RecordedSession` is one whose target is a recording.
"""
