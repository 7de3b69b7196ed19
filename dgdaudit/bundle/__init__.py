"""The evidence of a handoff, in a form that can be posted in public and checked by anyone."""
