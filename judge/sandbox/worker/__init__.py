"""The code that runs beside a submission, under any back end. `answering.answer` turns a message into a reply.

It imports only the standard library, has no loop, clock or signal of its own, and never sees an expected answer.
"""
