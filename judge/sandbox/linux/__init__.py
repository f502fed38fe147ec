"""The back end for Linux: processes forked from a clean interpreter, and confined by Landlock and seccomp."""
