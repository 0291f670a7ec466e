"""Whatever reads the reports and sets the command registers."""
