package io.sluice.internal.bapi;

/** Some of the events of a run, who judges them, and what is left to do once they are booked. */
record Pass(Feed feed, Clerk clerk, Runnable afterwards) {}
