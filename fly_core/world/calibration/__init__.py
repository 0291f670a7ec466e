"""What is measured to fit a connectome to the body, and a host to the bridge."""
