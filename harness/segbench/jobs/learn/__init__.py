"""Infers a glass map from pictures and statements of what they showed. See docs/reference/learn.md."""
