"""Independent references. They restate the model and read the files themselves, so as to share no mistake with it."""
