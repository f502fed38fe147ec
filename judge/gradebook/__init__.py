"""From the judge's scores to final marks: lateness, adjustments, rosters, and feedback for a course site."""
