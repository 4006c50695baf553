"""The attribution methods. Each sees a Game, and nothing of the model behind it."""
