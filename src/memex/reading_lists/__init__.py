"""Reading lists, as browsers, read-later services, feeds and reference managers export them."""
