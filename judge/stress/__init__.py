"""Fixtures as a suite, and a suite as fixtures: `judge run --fixtures` and `judge generate suite`."""
