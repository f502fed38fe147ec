"""Formulas to test with: random families, and ones that are built to catch a kind of mistake."""
