"""Documents, their tokens, and the samples that are cut from them."""
