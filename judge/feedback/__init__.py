"""Why a file failed: shrinking, hints, findings and reproducers. It runs after the score is fixed."""
