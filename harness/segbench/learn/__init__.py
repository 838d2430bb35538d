"""Infers a glass map from pictures and statements of what they showed. docs/learn.md is the manual."""
