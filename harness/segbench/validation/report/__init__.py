"""A validation's record as terminal text, JSON, JUnit XML and one HTML page."""
