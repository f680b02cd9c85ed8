"""A memex in the formats of other tools."""
