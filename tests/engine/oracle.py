"""Minesweeper on (row, col) pairs, sharing no code with the engine or game_logic.py."""


class Oracle:
    def __init__(self, rows, cols, mines):
        self.cells = {(r, c) for r in range(rows) for c in range(cols)}
        self.mines = set(mines)
        self.open = set()
        self.flags = set()

    def around(self, cell):
        r, c = cell
        return {(r + dr, c + dc) for dr in (-1, 0, 1) for dc in (-1, 0, 1)} & self.cells - {cell}

    def number(self, cell):
        return len(self.around(cell) & self.mines)

    @property
    def state(self):
        if self.open & self.mines:
            return "lost"
        if self.open == self.cells - self.mines:
            return "won"
        return "playing" if self.open else "ready"

    def play(self, action, cell):
        """The cells that the move changes."""
        if self.state in ("won", "lost"):
            return set()
        open_before, flags_before = set(self.open), set(self.flags)
        if action == "flag" and cell not in self.open:
            self.flags ^= {cell}
        elif action == "dig":
            self.flood([cell])
        elif cell in self.open and len(self.around(cell) & self.flags) == self.number(cell):
            self.flood(list(self.around(cell)) if action == "chord" else [])
        if self.state == "won":
            self.flags = set(self.mines)
        return (self.open - open_before) | (self.flags ^ flags_before)

    def flood(self, stack):
        while stack:
            cell = stack.pop()
            if cell not in self.open and cell not in self.flags:
                self.open.add(cell)
                if cell not in self.mines and self.number(cell) == 0:
                    stack.extend(self.around(cell))

    def clicks_to_finish(self):
        """Plays the board out without flags, openings first."""
        clicks = 0
        for cell in sorted(self.cells - self.mines, key=self.number):
            if cell not in self.open:
                self.flood([cell])
                clicks += 1
        return clicks
