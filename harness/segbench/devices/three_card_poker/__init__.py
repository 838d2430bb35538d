"""Multi-hand 3 Card Poker."""
