"""Pages, tables and plots, made from the records."""
