"""The strategies that suit every protocol."""
