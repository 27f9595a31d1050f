"""`python -m tensorlab`."""

from tensorlab.course.commands.cli import main

if __name__ == "__main__":
    main()
