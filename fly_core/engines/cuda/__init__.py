"""The fused engine on a GPU, and what the stock engine shares with it: graphs and the first-use test."""
