"""`import`: items are prepared in parallel, and one writer files them in order."""
