"""Games that are kept: the record format, scores, history, statistics and replays."""
