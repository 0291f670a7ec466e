"""Whether a spike table from any simulator is a valid run of the model, and if not, why."""
