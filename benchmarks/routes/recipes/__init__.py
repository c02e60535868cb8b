"""The largest input of each route, by the part of the site that it belongs to."""
