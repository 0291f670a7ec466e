"""The system under test: loaders, compiler, model and engines."""
