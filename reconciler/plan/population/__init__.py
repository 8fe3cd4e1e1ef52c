"""Who exists, and who is online: pools, identities, rotation and adoption."""
