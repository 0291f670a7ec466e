"""Independent truths. They restate the model and read the files themselves, so that they share no mistake with it."""
