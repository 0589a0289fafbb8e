"""DeLP's semantics: defeat, argumentation lines and warrant."""
