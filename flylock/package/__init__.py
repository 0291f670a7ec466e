"""flylock as an installed package: its version, its import guard, and its helpers for users' tests."""
