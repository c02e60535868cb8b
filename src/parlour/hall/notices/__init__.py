"""Sends the notices that tables have stored. It knows no protocol: couriers are handed in."""
