"""Softmax, its loss and its gradient, in numpy."""
