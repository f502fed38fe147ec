"""`judge explain` and `judge descend`: backpropagation and gradient descent, shown step by step."""
