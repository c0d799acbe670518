package io.sluice.internal.bapi;

import io.sluice.internal.bapi.events.EventClassifier;
import io.sluice.internal.bapi.source.EventReader;

/** Some of the events of a run, who judges them, and what is left to do once they are booked. */
record EventPass(EventReader feed, EventClassifier clerk, Runnable afterwards) {}
