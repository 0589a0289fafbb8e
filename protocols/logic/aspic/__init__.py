"""ASPIC+ under grounded semantics, on the rule language of `defeasible`."""
