"""From a connectome to the weights of three stock Qwen3.5 layers. docs/layers.md explains the construction."""
