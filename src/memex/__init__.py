"""Turn what you read into a linked Markdown wiki."""
