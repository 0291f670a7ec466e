"""What the checks compare, on which steps, and how they explain a difference."""
