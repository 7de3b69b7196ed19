"""Reading users' files as kubectl would."""
