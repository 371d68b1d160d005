"""What is the edition's and not the author's."""
