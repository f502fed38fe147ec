"""What a teacher sets: the settings, the problem folder, the seed, and the suite that these make."""
