"""Formulas and descents as SVG pictures."""
