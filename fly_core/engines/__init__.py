"""The two ways to step compiled weights, which agree in every bit."""
