"""The tests of the Vector API, and the generator of their programs."""
