class JudgeError(Exception):
    """No grade can be given: bad input, or a fault in the judge or the problem. Never a student's zero."""
