"""`python -m vidanimator`, for when the scripts folder is not on PATH."""

from vidanimator.cli.main import main

main()
