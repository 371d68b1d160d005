"""The parts of the job type `verify`: its claims, their findings, and how a report puts them."""
