"""One module a page, and the widgets that they share."""
