"""The bundled games. They use only what any author can import."""
