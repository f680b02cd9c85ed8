"""The memex on disk: its root, lock, journal, catalog and history. Nothing else writes there."""
