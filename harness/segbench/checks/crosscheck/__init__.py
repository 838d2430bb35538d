"""Plays the emulator in step with a unit, and finds where they part.

The unit's play is cut into transitions, and `deal_search.py` looks for the cards with which the emulator
does the same. A game with no Reader is compared picture by picture, in `episodes.py`.
"""
