"""The sockets, batches of frames, and the tasks that judge them."""
