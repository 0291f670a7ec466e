"""The Hugging Face layers themselves: the definition of what the model computes."""
