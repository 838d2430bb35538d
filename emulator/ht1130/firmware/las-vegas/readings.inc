; Other readings of the manual, which docs/devices/las-vegas.md lists. Set one with -D NAME=1.

NATURAL_PAYS_3_TO_2 = 0
DEALER_HITS_SOFT_17 = 0
ONE_WINNER_TAKES_TIE = 0
