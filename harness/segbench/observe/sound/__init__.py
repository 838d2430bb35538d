"""The buzzer: the notes of each effect, and the naming of an effect from the tones that were heard."""
