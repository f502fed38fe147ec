"""Correct: sorts the starts and the ends apart, and cuts wherever there is a gap."""


def merge(intervals):
    starts = sorted(start for start, _ in intervals)
    ends = sorted(end for _, end in intervals)
    gaps = [i for i in range(1, len(starts)) if starts[i] > ends[i - 1]]
    firsts = starts[:1] + [starts[i] for i in gaps]
    lasts = [ends[i - 1] for i in gaps] + ends[-1:]
    return [(first, lasts[i]) for i, first in enumerate(firsts)]
