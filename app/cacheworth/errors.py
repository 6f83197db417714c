"""Defines the one error that is meant for people."""


class InputError(ValueError):
    """The input cannot be used. The message names the cause and is shown as it is."""
