"""What the agents of a population take from one dialogue to the next, and what they conclude."""
