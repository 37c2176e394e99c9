"""What is on the page: the in-page observer and the text that a model reads."""
