"""From a digest to the pages that it creates and updates."""
