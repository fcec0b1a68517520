"""`bertha setup`: from three answers to a service that the family can reach."""
