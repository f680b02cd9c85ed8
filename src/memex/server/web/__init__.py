"""`memex view`: a read-only site on 127.0.0.1."""
