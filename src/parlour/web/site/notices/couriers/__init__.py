"""A courier for each channel. Only `Office` imports them, since their libraries are large."""
