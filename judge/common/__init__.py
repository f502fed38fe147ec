"""Plumbing that knows nothing of grading: files, text, tables, dates, digests and the cache."""
