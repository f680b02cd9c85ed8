"""The set words of a filed answer, by which a search tells them from what the memex knows."""

PROMOTED = "promoted"
NOTES = "notes:"  # Between a page's name and its owner's own words.
DISPUTE = "Open contradiction on "
NOT_COVERED = "The memex does not cover this question."
WHAT_TO_SAVE = "What to Save"
