"""The first stage: a URL, a file or some text becomes a classified `Source`."""
