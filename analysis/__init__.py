"""All computation. Nothing here imports Qt."""
