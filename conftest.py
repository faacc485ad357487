pytest_plugins = ["minesweeper.course.pytest_option"]
