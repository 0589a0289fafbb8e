"""The log format, and the way back from a log to a transcript."""
