"""The arcade window. `gui.app` opens it; docs/playing.md is its manual."""
