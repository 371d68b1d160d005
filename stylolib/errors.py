class Refusal(Exception):
    """A request that cannot be met. Its message is one plain sentence for the user, naming the cause."""
