"""Opening, saving and recovering projects. The first screen imports this, so it stays light."""
