from minesweeper.cli import main

if __name__ == "__main__":  # the server's review process loads this file too
    raise SystemExit(main())
