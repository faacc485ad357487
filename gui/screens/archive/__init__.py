"""Games that have been played: statistics, history, replays and sharing."""
