"""The glass: which segments make each lamp and character, which of them flash, and how they are drawn."""
