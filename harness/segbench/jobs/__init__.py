"""The long jobs that commands run, which are built of validation and the checks: the whole bench job, a
soak, a lot, a mutation run, learning a glass, and golden traces.
"""
