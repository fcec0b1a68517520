"""All that passes between the hub and a client: requests, replies, events and views."""
