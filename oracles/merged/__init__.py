"""The checks of the merged model. They load PyTorch and transformers."""
