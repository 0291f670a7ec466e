"""The checks of the merged model."""
