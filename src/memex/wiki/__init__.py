"""What the stages share about a wiki as a whole: its keys, its names and a draft of a change."""
