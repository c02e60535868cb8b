"""The pages, what every request shares, and what games add to the site."""
