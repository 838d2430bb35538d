"""Techno Source's 3 in 1 Poker: Texas Hold'em, Caribbean Stud and Let It Ride."""
