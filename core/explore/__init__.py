"""Ways into a set of sequences: filters, motifs, shapes and places."""
