"""All that touches arcade: the window itself, its drawing and its sound."""
