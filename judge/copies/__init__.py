"""Files that are alike, for a person to review. None of it bears on a score."""
