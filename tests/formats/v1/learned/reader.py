# Written by segbench learn, which overwrites it only while it is unedited (0afdb6212eae).
from segbench import built_in_reader


class LearnedReader(built_in_reader("ht113ra")):
    WORDS = {"b": "bet", "LOSS": "lose", "SP": "other", "PUSH": "tie"}
