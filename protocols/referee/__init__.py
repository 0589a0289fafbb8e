"""The conduct of a run, as state machines that do no input or output.

A `Schedule` says which dialogue begins next, a `Referee` conducts each, and the `Run` puts their
events in one order. A driver carries its questions to the agents, and brings back the replies.
"""
