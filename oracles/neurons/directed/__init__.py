"""Small fixed cases for the rules that a user's own run may never meet."""
