"""Las Vegas Poker & Blackjack, on a segment panel of our own."""
