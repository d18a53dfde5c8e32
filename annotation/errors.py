class Refusal(Exception):
    """A request that the rules or the input do not allow. The message is for the user."""
