"""What a dialogue makes public: its settings, common ground and follow-up questions."""
