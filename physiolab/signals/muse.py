"""How a Muse packs its EEG, and what muselsl does when a packet is lost."""

RATE, PACKET = 256, 12
PACKETS_TOO_MANY = 2
"""By so many more than were lost, muselsl advances the index that it stamps by."""
LONGEST_LOSS = 3.2
"""muselsl gives up after 3 s of silence, so a longer gap begins another stream."""
