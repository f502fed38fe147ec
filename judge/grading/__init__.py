"""Run a suite on a submission, and decide verdicts and scores."""
