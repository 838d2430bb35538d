"""What any program needs: errors, files, settings, names and quantities as people type them, and workers.

Nothing here knows of LCDs or games.
"""
