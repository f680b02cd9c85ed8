"""What memex knows of English: words, sentences, names and definitions."""
