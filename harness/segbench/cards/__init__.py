"""The toolkit for card games: how cards are written and read off the glass, how hands rank, their odds,
and tests of the shuffle. A device with no cards needs none of it.
"""
