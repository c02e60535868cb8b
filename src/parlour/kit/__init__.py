"""An author's tools: `new`, `dev`, `check`, `graph` and `lock`."""
