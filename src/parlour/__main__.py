"""`python -m parlour`, which is the `parlour` command."""

from parlour.cli import main

if __name__ == "__main__":
    main()
