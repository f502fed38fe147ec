"""A number that remembers how it was made, after Andrej Karpathy's micrograd."""
