"""The studio's pages and the calls that they make, a module for each job."""
