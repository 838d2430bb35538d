"""Learns an unknown HT113RA on a bench: `learn` plays it, and asks only what the pins cannot tell."""
