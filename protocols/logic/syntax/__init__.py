"""The belief syntax, which the defeasible and the classical logic share."""
