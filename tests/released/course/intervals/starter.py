def merge(intervals):
    """Return the merged (start, end) pairs, in order."""
    raise NotImplementedError("write merge")
