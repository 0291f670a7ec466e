"""An imitation of a GPU, on which flylock's CUDA code runs unchanged. It proves logic, and nothing about a real GPU."""
