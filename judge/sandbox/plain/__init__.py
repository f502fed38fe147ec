"""The back end for code that is trusted, on any system: an ordinary subprocess under the limits, with no isolation."""
