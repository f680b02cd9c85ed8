"""From a source to its digest."""
