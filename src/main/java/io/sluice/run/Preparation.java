package io.sluice.run;

import io.sluice.process.Problems;
import io.sluice.process.Processes;
import io.sluice.process.Settings;
import io.sluice.store.Database;
import io.sluice.store.Schema;
import io.sluice.store.SourceDatabases;

/** What a definition is prepared against. The schema and the problems are of no use afterwards. */
public record Preparation(
    Settings settings,
    Processes processes,
    Database database,
    SourceDatabases sources,
    Schema schema,
    Problems problems) {}
