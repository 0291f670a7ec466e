"""Options, each declared once for the Python API, the command line, the recorded line and the manual."""
