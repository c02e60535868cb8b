"""The FairHopper protocol and the big screen, over the current round."""
