"""Hidden Markov models and the kernel that scores and fits them."""
