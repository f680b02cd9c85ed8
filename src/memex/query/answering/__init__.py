"""The steps of `ask`: read the question, gather evidence, choose or write an answer, file it."""
