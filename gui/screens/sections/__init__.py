"""Learn, Daily and Progress: the pages that the top bar offers beside Play."""
