"""All that is drawn from a seed: names, looks, profiles, stories and places."""
