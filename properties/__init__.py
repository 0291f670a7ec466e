"""Generated networks, what must hold on all of them, and planted faults that the checks must catch."""
