"""From a submission's bytes to a result, with or without the hidden tests."""
