"""Records of results, and the files made from them."""
