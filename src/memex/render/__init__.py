"""Pages as HTML, for the viewer and the static site."""
