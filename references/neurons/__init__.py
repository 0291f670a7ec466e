"""The spiking model in float64 and in Brian2, and the experiment that both run."""
