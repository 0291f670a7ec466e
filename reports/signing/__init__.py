"""Keys, signatures, and the gate that accepts a signed report."""
