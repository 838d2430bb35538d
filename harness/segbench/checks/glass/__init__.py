"""What only a camera can show: a segment that is missing from the glass, faint, or always visible."""
