"""Four learning experiments on rate circuits. docs/circuits.md describes them."""
