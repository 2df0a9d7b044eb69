"""One module per question, each giving a frozen answer with its table and sentences."""
