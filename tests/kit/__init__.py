"""What tests share: rows, a platform that signs launches, real servers, a browser and its scripted camera."""
