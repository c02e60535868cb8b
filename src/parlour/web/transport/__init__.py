"""Connections, sockets and request bodies: what carries a message, whatever it says."""
