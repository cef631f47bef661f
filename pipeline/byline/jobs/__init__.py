"""Jobs: finding them in the store, and running each so that no call is paid for twice."""
