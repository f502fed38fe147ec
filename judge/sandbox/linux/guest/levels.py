"""The levels of isolation, as settings and reports name them."""

FULL, SECCOMP, NONE = "landlock+seccomp", "seccomp", "none"
