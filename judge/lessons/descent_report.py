"""What `judge descend` prints."""

import json

from judge.formats.summary import Section, section_as_text
from reference.descent import Descent, Tangent
from reference.walkthrough import short

_ROWS = 20


def as_json(descent: Descent, tangent: Tangent | None) -> str:
    record = {"values": descent.path[-1], "loss": descent.history[-1], **vars(descent)}
    record["tangent"] = tangent._asdict() if tangent else None
    return json.dumps(record, allow_nan=False) + "\n"


def as_text(descent: Descent, tangent: Tangent | None) -> str:
    last = len(descent.history) - 1
    # The first epochs, where most happens, and then evenly spaced ones.
    epochs = sorted({*range(min(last, _ROWS // 2)), *range(0, last, max(1, 2 * last // _ROWS)), last})
    rows = [(n, short(descent.history[n], 8), *(short(x, 7) for x in descent.path[n].values())) for n in epochs]
    table = section_as_text(Section("Gradient descent", ["Epoch", "Loss", *descent.path[0]], rows))
    point = ", ".join(f"{name} = {short(number, 7)}" for name, number in descent.path[-1].items())
    touching = f"Tangent at the start: {tangent}\n" if tangent else ""
    return f"{table}\n\n{touching}After {last:,} epoch(s): loss {short(descent.history[-1], 8)} at {point}\n"
