"""Generated networks and schedules on which the model's promises are tested."""
