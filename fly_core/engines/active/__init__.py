"""A whole run on the few neurons that are active in it, with a proof that no other could have spiked."""
