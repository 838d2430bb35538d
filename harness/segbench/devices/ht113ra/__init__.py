"""Holtek's Poker and Black Jack, with our glass and tunes."""
