"""``python -m firesteel SCRIPT ARGS``."""

from firesteel._submit import main

if __name__ == "__main__":
    main()
