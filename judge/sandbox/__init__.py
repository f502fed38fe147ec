"""Run untrusted Python, and keep its clock from outside.

`backend.py` says what a back end must do, and `choosing.py` picks one. Each has a folder, and all run `worker/`.
"""
