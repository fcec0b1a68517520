"""`python -m bertha_tui` is the `bertha` command."""

from bertha_tui.cli import main

if __name__ == "__main__":
    main(prog_name="bertha")
