"""Formats. Each only arranges a Report, or a cohort's Summary; none decides anything about a grade."""
