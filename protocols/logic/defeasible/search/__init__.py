"""The search for arguments, which every semantics shares."""
