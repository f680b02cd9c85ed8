"""From WordprocessingML to Markdown."""
