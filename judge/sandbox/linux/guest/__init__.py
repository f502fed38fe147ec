"""The part that runs in the fork server and its children. It imports only the worker and the standard library."""
