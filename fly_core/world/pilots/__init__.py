"""Whatever reads the situations and sets the command registers."""
