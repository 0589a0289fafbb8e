"""Links between a run and its agents. They carry any message and know no rule."""
