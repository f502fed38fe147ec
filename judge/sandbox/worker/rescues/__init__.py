"""Ways to run a file other than as it is written: without its debug output, or without its own tests."""
