"""Reading a user's cluster. Nothing here does anything but get and list."""
