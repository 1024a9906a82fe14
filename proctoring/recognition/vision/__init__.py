"""What can be seen in one image: faces, their pose and quality, templates and signs of life."""
