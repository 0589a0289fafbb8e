"""Conducting a run: the referee, its dialogues, and the links to the agents."""
