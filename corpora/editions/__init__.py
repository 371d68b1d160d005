"""The differences between a corpus's editions, found before anybody asks a question."""
