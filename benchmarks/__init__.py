"""Times the commands on fleets of varied DGDs. Run it as `make bench`."""
