"""Charges all work to whoever caused it, and makes those who have had more than their share wait.

shares      who pays, what they have used, and whether they must wait
turns       the line in which they wait
visits      runs a request's or a socket's code one step at a time, and charges for each
threads     charges for what is done off the loop, in threads and in the database
places      shares out the few processes in which bots think
allowance   the same shares, for what is stored
"""
