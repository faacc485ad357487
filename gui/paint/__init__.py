"""How things look: a canvas that lists what to draw, and the art and widgets that go on it."""
