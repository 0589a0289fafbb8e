"""An agent's situation as text, and text as its move, for people and language models alike."""
