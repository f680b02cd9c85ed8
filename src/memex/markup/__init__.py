"""Reading and writing the text of a memex: references, pages, claims, the index and the log."""
