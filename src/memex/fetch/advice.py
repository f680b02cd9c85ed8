"""The next step that most refusals share."""

PASTE_ADVICE = "Open it in a browser, copy the text, and paste it into `memex save -`."
